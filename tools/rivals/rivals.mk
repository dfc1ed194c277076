# make rivals runs each of five rivals on a problem like its paper's, for docs/papers.md.
RIVAL_RUNS ?= --first-seed 100001 --seeds 16

$(BUILD)/rung-rivals: $(call objects,tools/rivals/main.cpp) $(LIBRARIES)
	$(LINK)

.PHONY: rivals
rivals: $(BUILD)/rung-rivals $(BUILD)/rung
	@$< compare $(RIVAL_RUNS) --env reach --teachers uniform,target,currot,procurl,ladder,poet,self-play
	@$< compare $(RIVAL_RUNS) --env hallway --teachers uniform,target,currot,procurl,ladder,poet,self-play
	@$< compare $(RIVAL_RUNS) --env reach --environments 128 --rollout-steps 2048 --teachers uniform,target,ladder
	@$(BUILD)/rung compare $(RIVAL_RUNS) --env pointmass --target 2.5,0.5,0 --stop-when-solved --teachers uniform,target,currot,procurl,ladder
