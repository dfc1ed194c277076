# make suite runs every teacher on every family, and writes build/suite/suite.md and suite.svg.
# It resumes, unless the program has changed. SUITE passes flags: see build/rung-suite --help.
SUITE_FAMILY_SOURCES := $(wildcard tools/suite/*.cpp tools/suite/training/*.cpp)
SUITE_SOURCES := $(SUITE_FAMILY_SOURCES) $(wildcard tools/suite/held_out/*.cpp) \
  $(filter-out %/main.cpp,$(wildcard tools/suite/runner/*.cpp))
SUITE_TEST_SOURCES := $(wildcard tools/suite/tests/*.cpp)
# Only the environments' speed matters.
$(call objects,$(filter-out %/subject.cpp,$(wildcard tools/suite/runner/*.cpp))): FLAGS = $(subst -O3,-O1,$(OPTIMISE))
$(call objects,$(SUITE_TEST_SOURCES)): FLAGS = $(TEST_OPTIMISE) $(TEST_FLAGS)

$(BUILD)/rung-suite: $(call objects,tools/suite/runner/main.cpp $(SUITE_SOURCES)) $(LIBRARIES)
	$(LINK)

$(BUILD)/suite/rung-tests: $(call objects,tests/main.cpp $(SUITE_TEST_SOURCES) $(SUITE_SOURCES)) $(LIBRARIES)
	$(LINK) $(CATCH2_LIBS)

# Results of an earlier program are set aside.
$(BUILD)/suite/started: $(BUILD)/rung-suite
	@mkdir -p $(@D)
	@test ! -e $(@D)/runs.csv || mv $(@D)/runs.csv $(@D)/earlier-runs.csv
	@touch $@

.PHONY: suite suite-test
suite: $(BUILD)/suite/started
	$(BUILD)/rung-suite --out $(BUILD)/suite $(SUITE)

test: suite-test
suite-test: $(BUILD)/suite/rung-tests $(BUILD)/rung-suite
	$(RUN) $<
