# make          build/rung, tuned for this machine
# make demo     compare a few teachers on held-out FourRoom layouts
# make test     the unit tests, the examples in docs/ and the command's tests
# make lint     clang-format and clang-tidy
# make bench    the speed table
#
# BUILD names the output folder, so that builds with other compilers or flags can stand side by
# side: make test BUILD=build/clang CXX=clang++. ARCH= gives a portable build.

BUILD ?= build
ARCH ?= -march=native
OPTIMISE ?= -O3 -DNDEBUG
TEST_OPTIMISE ?= -O0
WARNINGS ?= -Wall -Wextra -Wpedantic -Wshadow
DEPENDENCIES ?= build/dependencies
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(JOBS)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# V=1 shows whole commands.
say = $(if $(V),,@echo '$(1) $@';)

LIBRARY_SOURCES := $(filter-out src/host/%,$(wildcard src/*/*.cpp))
# lab's sources lie a folder deeper, so that src/*/*.cpp without src/host/ is all that a board compiles.
LAB_SOURCES := $(wildcard src/lab/*/*.cpp)
HOST_SOURCES := $(wildcard src/host/*.cpp) $(LAB_SOURCES)
COMMAND_SOURCES := $(wildcard tools/cli/*.cpp)
BENCH_SOURCES := $(wildcard tools/bench/*.cpp)
TEST_SOURCES := $(wildcard tests/*.cpp tests/*/*.cpp)
EXAMPLE_SOURCES := $(wildcard docs/examples/*.cpp docs/examples/*.c)
objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
EXAMPLES := $(patsubst docs/%,$(BUILD)/%,$(basename $(EXAMPLE_SOURCES)))

# Setting EIGEN_FLAGS or CATCH2_FLAGS (with CATCH2_LIBS) skips the search for that library.
ifneq ($(MAKECMDGOALS),clean)
ifndef EIGEN_FLAGS
include $(DEPENDENCIES)/eigen.mk
endif
ifneq ($(filter test unit-test %/rung-tests lint tidy%,$(MAKECMDGOALS)),)
ifndef CATCH2_FLAGS
include $(DEPENDENCIES)/catch2.mk
endif
endif
endif

$(DEPENDENCIES)/%.mk:
	@mkdir -p $(@D)
	@tools/find-dependency $* $(DEPENDENCIES) $(CXX) >$@

STANDARD ?= -std=c++17
INCLUDES = -Iinclude -Itools/common $(EIGEN_FLAGS)
LIBRARY_FLAGS := -fno-math-errno -Wdouble-promotion
TEST_FLAGS = -Itests $(CATCH2_FLAGS)
FLAGS = $(OPTIMISE)
$(call objects,$(LIBRARY_SOURCES)): FLAGS = $(OPTIMISE) $(LIBRARY_FLAGS) -fPIC -fno-semantic-interposition
$(call objects,$(HOST_SOURCES)): FLAGS = $(subst -O3,-O2,$(OPTIMISE)) -fPIC
$(call objects,$(LAB_SOURCES)): FLAGS = $(subst -O3,-O1,$(OPTIMISE)) -fPIC
$(call objects,$(TEST_SOURCES)): FLAGS = $(TEST_OPTIMISE) $(TEST_FLAGS)
LINK = $(call say,link) mkdir -p $(@D); $(CXX) $(CXXFLAGS) $(LDFLAGS) $^ -pthread -o $@

$(BUILD)/obj/%.o: %.cpp
	$(call say,compile) mkdir -p $(@D); \
	$(CXX) $(STANDARD) $(ARCH) $(WARNINGS) $(INCLUDES) $(FLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

LIBRARIES := $(BUILD)/librung_host.a $(BUILD)/librung.a
$(BUILD)/librung.a: $(call objects,$(LIBRARY_SOURCES))
$(BUILD)/librung_host.a: $(call objects,$(HOST_SOURCES))
$(LIBRARIES):
	$(call say,archive) rm -f $@; $(AR) rcs $@ $^

$(BUILD)/rung: $(call objects,$(COMMAND_SOURCES)) $(LIBRARIES)
	$(LINK)

$(BUILD)/rung-tests: $(call objects,$(TEST_SOURCES)) $(LIBRARIES)
	$(LINK) $(CATCH2_LIBS)

$(BUILD)/obj/%.o: %.c
	$(call say,compile) mkdir -p $(@D); $(CC) -std=c99 $(WARNINGS) -Iinclude -MMD -MP -c $< -o $@

$(EXAMPLES): $(BUILD)/examples/%: $(BUILD)/obj/docs/examples/%.o $(LIBRARIES)
	$(LINK)

.PHONY: all test unit-test command-test example-test clean
all: $(BUILD)/rung

test: unit-test command-test example-test

# RUN prefixes the test program, for an emulator. TESTS selects tests, as in TESTS='[ppo]'.
unit-test: $(BUILD)/rung-tests
	$(RUN) $< $(TESTS)

command-test: $(BUILD)/rung
	@tests/cli/run $< $(CXX) $(EIGEN_FLAGS)

# Two of the examples are commands, which need arguments.
ARGUMENTS_own_command := train --teacher learnability
ARGUMENTS_compare_own_teacher := compare --teachers stubborn --seeds 1 --episodes 200
example-test: $(EXAMPLES)
	@cd $(BUILD)/examples $(foreach example,$(notdir $^),&& ./$(example) $(ARGUMENTS_$(example)))

clean:
	rm -rf $(BUILD)

include $(wildcard tools/*/*.mk) tools/lint.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
