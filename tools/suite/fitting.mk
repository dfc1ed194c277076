# make general-model   fits mmacl's general model; it resumes from build/general-model.checkpoint
# make models          that, and then the models for FourRoom
# make ablation        what each of that model's inputs is worth
FITTING_SOURCES := $(wildcard tools/suite/*.cpp tools/suite/training/*.cpp tools/suite/fitting/*.cpp)
GENERAL_MODEL := src/teach/general_model.inc

$(BUILD)/rung-general: $(call objects,$(FITTING_SOURCES)) $(LIBRARIES)
	$(LINK)

.PHONY: general-model ablation
general-model: $(BUILD)/rung-general
	$< fit tools/suite/fitting/start.inc --out $(BUILD)/general-model.inc --checkpoint $(BUILD)/general-model.checkpoint
	cp $(BUILD)/general-model.inc $(GENERAL_MODEL)

ablation: $(BUILD)/rung-general
	$< score $(GENERAL_MODEL)
	$< ablate $(GENERAL_MODEL)

# Every model that ships.
.PHONY: models
models: general-model
	$(MAKE) fourroom-models
