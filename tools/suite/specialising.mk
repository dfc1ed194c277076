# make specialising   what meta-training on one problem gains over the general model
# SPECIALISING passes flags, which tools/suite/specialising/main.cpp lists.
SPECIALISING_SOURCES := $(wildcard tools/suite/*.cpp tools/suite/training/*.cpp \
  tools/suite/held_out/*.cpp tools/suite/specialising/*.cpp)

$(BUILD)/rung-specialising: $(call objects,$(SPECIALISING_SOURCES)) $(LIBRARIES)
	$(LINK)

.PHONY: specialising
specialising: $(BUILD)/rung-specialising
	$< $(SPECIALISING)
