# make units checks that PPO's defaults learn equally fast whatever the reward's unit.
$(BUILD)/rung-units: $(call objects,tools/units/units.cpp) $(LIBRARIES)
	$(LINK)

.PHONY: units
units: $(BUILD)/rung-units
	@$<
