# The shipped models are compiled into the command as lists of bytes.
MODEL_LISTS := $(patsubst tools/cli/models/%.rung,$(BUILD)/generated/%.inc,$(wildcard tools/cli/models/*.rung))
INCLUDES += -I$(BUILD)/generated

$(BUILD)/generated/%.inc: tools/cli/models/%.rung
	@mkdir -p $(@D); od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(call objects,tools/cli/catalogue.cpp) tidy/tools/cli/catalogue.cpp: $(MODEL_LISTS)

# Only the catalogue holds training loops. The rest builds faster, and runs no slower, like this.
$(call objects,$(filter-out %/catalogue.cpp,$(COMMAND_SOURCES))): FLAGS = $(subst -O3,-O1,$(OPTIMISE))

.PHONY: demo
demo: $(BUILD)/rung
	$< compare --env fourroom --teachers random,uniform,learnability,mmacl-paper,mmacl --seeds 16 --stop-when-solved
