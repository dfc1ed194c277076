# The long experiments. Each writes to build/results, and is only rerun if its file is removed.
#
# make fourroom-models  rebuilds the two models that ship for FourRoom
# make results          runs the papers' benchmarks of docs/results.md, and prints its tables and plots

RESULTS := $(BUILD)/results
RUNG ?= $(BUILD)/rung
SHIPPED := tools/cli/models
# No tuning and no meta-training has used these seeds.
HELD_OUT := --first-seed 100001
# These models of outcomes are measured in episodes, and as they are, however weak.
IN_EPISODES := --cost episodes --held-out 0
comma := ,
list = $(subst $() ,$(comma),$(strip $(1)))

$(RESULTS):
	@mkdir -p $@

.PHONY: fourroom-models results
fourroom-models: | $(RUNG)
	$(RUNG) meta-train --env fourroom $(IN_EPISODES) --lifetimes 12000 --out $(SHIPPED)/fourroom-mmacl.rung
	$(RUNG) meta-train --env fourroom --teacher mmacl-paper --lifetimes 150 --out $(SHIPPED)/fourroom-mmacl-paper.rung

# Name, arguments of meta-train.
define model
$(RESULTS)/$(1).rung: | $(RUNG) $(RESULTS)
	$(RUNG) meta-train $(2) --out $$@ --json >$$@.json
endef

# Name, arguments of compare, teachers. A teacher's model is made first.
define comparison
RESULT_FILES += $(RESULTS)/$(1).csv
$(RESULTS)/$(1).csv: $(filter %.rung,$(subst =, ,$(subst :, ,$(3)))) | $(RUNG) $(RESULTS)
	$(RUNG) compare $(2) --teachers $(call list,$(3)) --runs $$@
endef
with = $(1):model=$(RESULTS)/$(2).rung

FOUR_ROOM := --env fourroom $(HELD_OUT) --seeds 200 --stop-when-solved
PAPER := --env fourroom --teacher mmacl-paper
BUDGETS := 10 30 100 150 300 1440
$(foreach n,$(BUDGETS),$(eval $(call model,mmacl-$(n),--env fourroom $(IN_EPISODES) --lifetimes $(n))))
$(foreach n,10 50 150,$(eval $(call model,paper-$(n),$(PAPER) --lifetimes $(n))))
$(foreach c,none trajectories,$(eval $(call model,paper-$(c),$(PAPER) --lifetimes 150 --context $(c))))
$(foreach n,300 1440,$(eval $(call model,rates-only-$(n),--env fourroom $(IN_EPISODES) --lifetimes $(n) --rule-inputs rates)))
$(eval $(call model,twenty-weights,--env fourroom $(IN_EPISODES) --target 0 --lifetimes 1440 --rule-inputs rates-alone --live-after 0 --live-pairs 12 --live-rate 0.25 --rule-noise 1))

$(RESULTS)/from-logs.rung: | $(RUNG) $(RESULTS)
	$(RUNG) collect --env fourroom --lifetimes 150 --out $(RESULTS)/log.csv --resume
	$(RUNG) fit $(RESULTS)/log.csv --cost episodes --out $@

$(eval $(call comparison,headline,$(FOUR_ROOM) --plot $(RESULTS)/headline.svg,random uniform learnability mmacl-paper mmacl))
$(eval $(call comparison,budgets,$(FOUR_ROOM),$(foreach n,$(BUDGETS),$(call with,mmacl,mmacl-$(n))) $(call with,mmacl,from-logs)))
$(eval $(call comparison,contexts,$(FOUR_ROOM),mmacl-online $(foreach c,none trajectories,$(call with,mmacl-paper,paper-$(c)))))
$(eval $(call comparison,ablation,$(FOUR_ROOM),$(call with,mmacl,twenty-weights):spread=0 $(call with,mmacl,twenty-weights) \
  $(foreach n,300 1440,$(call with,mmacl,rates-only-$(n))) mmacl:spread=0))
$(foreach t,1 3,$(eval $(call comparison,target-$(t),$(FOUR_ROOM) --target $(t),uniform mmacl)))
$(foreach r,0.0005 0.002,$(eval $(call comparison,rate-$(r),$(FOUR_ROOM) --learning-rate $(r),uniform mmacl)))
$(eval $(call comparison,figure-3,--env fourroom $(HELD_OUT) --seeds 100 --curves $(RESULTS)/figure-3-curves.csv --report $(RESULTS)/figure-3.html, \
  random bandit manual $(foreach n,10 50 150,$(call with,mmacl-paper,paper-$(n)))))

THIRTY := $(HELD_OUT) --seeds 30
INSTANCE_SEEDS := --first-seed 300001 --seeds
$(eval $(call comparison,pointmass-uniform,--env pointmass --instances uniform $(INSTANCE_SEEDS) 30,round-robin space space-paper spdl learnability plr accel alp-gmm adr))
$(eval $(call comparison,pointmass-hard,--env pointmass --instances hard $(INSTANCE_SEEDS) 30,round-robin space))
$(eval $(call comparison,pointmass-sd-1,--env pointmass --instances uniform --initial-action-sd 1 --solved-score 4 $(INSTANCE_SEEDS) 50,round-robin space))
$(eval $(call comparison,cartpole-wide,--env cartpole --instances wide $(INSTANCE_SEEDS) 30 --stop-when-solved,round-robin space space-paper learnability plr))
$(eval $(call comparison,cartpole-three,--env cartpole --instances three --steps 25600 $(INSTANCE_SEEDS) 100 --curves $(RESULTS)/cartpole-three-curves.csv, \
  round-robin space space-paper))
$(eval $(call comparison,spdl,--env pointmass --initial-action-sd 1 --epochs 8 --learning-rate 2.5e-4 --steps 819200 $(THIRTY),target spdl))
$(eval $(call comparison,hypercube,--env hypercube $(THIRTY),uniform alp-gmm alp-gmm:capacity=20000 adr))
$(eval $(call comparison,recall-lstm,--env recall $(THIRTY),uniform))
$(eval $(call comparison,recall-memoryless,--env recall --lstm-units 0 $(THIRTY),uniform))

# Ten targets, drawn once, with three seeds each.
UNSEEN_TARGETS := 2.9,1.1,0.6 -3.3,2.4,3.1 0.7,0.9,1.9 -1.6,5.2,0.3 3.6,6.8,2.5 -2.4,1.5,1.2 1.8,3.3,3.7 -0.4,7.1,2.2 -3.8,4.0,0.9 2.2,2.0,2.8
$(eval $(call model,paper-pointmass,--env pointmass --teacher mmacl-paper --any-target 1 --steps 153600 --lifetimes 100 --held-out 10 --validation-episodes 2))
$(foreach i,1 2 3 4 5 6 7 8 9 10,$(eval $(call comparison,unseen-$(i), \
  --env pointmass --steps 153600 --target=$(word $(i),$(UNSEEN_TARGETS)) --first-seed 1000$(i)1 --seeds 3,target alp-gmm spdl $(call with,mmacl-paper,paper-pointmass))))

DOCK := $(BUILD)/examples/own_command
$(RESULTS)/dock.csv: | $(DOCK) $(RESULTS)
	$(DOCK) meta-train $(IN_EPISODES) --lifetimes 300 --out $(RESULTS)/dock.rung
	$(DOCK) compare $(HELD_OUT) --seeds 200 --stop-when-solved --teachers uniform,learnability,mmacl --model $(RESULTS)/dock.rung --runs $@

$(BUILD)/rung-tables: $(call objects,tools/results/tables.cpp) $(LIBRARIES)
	$(LINK)

results: $(BUILD)/rung-tables $(RESULT_FILES) $(RESULTS)/dock.csv
	$< $(RESULTS)
