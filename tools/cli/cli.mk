# The shipped models are compiled into the command as lists of bytes.
MODEL_LISTS := $(patsubst tools/cli/models/%.rung,$(BUILD)/generated/%.inc,$(wildcard tools/cli/models/*.rung))
INCLUDES += -I$(BUILD)/generated

$(BUILD)/generated/%.inc: tools/cli/models/%.rung
	@mkdir -p $(@D); od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(call objects,tools/cli/main.cpp) tidy/tools/cli/main.cpp: $(MODEL_LISTS)

# The general model has never met FourRoom. The last teacher has FourRoom's own.
.PHONY: demo
demo: $(BUILD)/rung
	$< compare --env fourroom --teachers uniform,learnability,mmacl:model=general,mmacl --seeds 16 --stop-when-solved
