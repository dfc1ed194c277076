# make firmware        builds the images into build/firmware/BOARD/NAME.elf, at -O2
# make firmware-test   also builds some at -Os and -O0, runs all under QEMU, and checks the budgets
# make firmware-table  prints the table of costs in docs/firmware.md

FIRMWARE := $(BUILD)/firmware
ARM_CXX ?= arm-none-eabi-g++

CPU_microbit := -mcpu=cortex-m0 -mfloat-abi=soft
CPU_netduinoplus2 := -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard
CPU_mps2-an500 := -mcpu=cortex-m7 -mfpu=fpv5-d16 -mfloat-abi=hard
CPU_mps3-an547 := -mcpu=cortex-m55 -mfloat-abi=hard

FIRMWARE_INCLUDES = $(INCLUDES) -Itools/firmware -Idocs/examples -Itests/store
ARM_FLAGS = -mthumb $(STANDARD) $(WARNINGS) -Wno-psabi $(FIRMWARE_INCLUDES) $(LIBRARY_FLAGS) \
  -fno-exceptions -fno-rtti -fno-threadsafe-statics -ffunction-sections -fdata-sections $(ARM_CXXFLAGS)
# Without nosys.specs, any use of the heap is a link error.
ARM_LINK_FLAGS := -mthumb -nostartfiles --specs=nano.specs -Wl,--gc-sections -Ltools/firmware

BOARD_SOURCES := $(addprefix tools/firmware/,startup.cpp semihosting.cpp timer.cpp)
# The M4F gets the whole library. The other boards' images use few teachers, and skip the rest.
OTHER_TEACHERS := $(addprefix src/teach/,accel adr alp_gmm bandit currot ladder level_buffer manual \
  mmacl_online mmacl_paper plr procurl registry space_paper spdl) src/math/mixture src/math/mixture_search
TEACHER_SOURCES := $(filter-out $(addsuffix .cpp,$(OTHER_TEACHERS)), \
  $(wildcard src/core/*.cpp src/math/*.cpp src/nn/*.cpp src/teach/*.cpp))
ON_BOARD_SOURCES := $(TEACHER_SOURCES) $(wildcard src/rl/*.cpp) src/train/listener.cpp \
  src/train/evaluation.cpp $(addprefix src/envs/,benchmarks.cpp cart_pole.cpp pendulum.cpp)
TEACHER_CORES := $(shell sed -n 's/.*teacher_kind<\(.*\)Core>.*/\1/p' src/teach/registry.cpp)
GENERATED := $(addprefix $(BUILD)/generated/,mmacl_model.hpp paper_model.hpp pendulum_policy.hpp history.inc)

$(BUILD)/generated/mmacl_model.hpp: tools/cli/models/fourroom-mmacl.rung | $(BUILD)/rung
	$(call say,export) $(BUILD)/rung export $< --out $@ --name kMmAclModel >/dev/null
$(BUILD)/generated/paper_model.hpp: tools/cli/models/fourroom-mmacl-paper.rung | $(BUILD)/rung
	$(call say,export) $(BUILD)/rung export $< --out $@ --name kPaperModel >/dev/null
$(BUILD)/generated/pendulum_policy.hpp: | $(BUILD)/rung
	@rm -f $@.rung; $(BUILD)/rung train --env pendulum --teacher uniform --hidden 8,8 --steps 8192 --checkpoint $@.rung >/dev/null
	$(call say,export) $(BUILD)/rung export $@.rung --out $@ >/dev/null
$(BUILD)/generated/history.inc: $(FIRMWARE)/host/record_history
	@$< >$@

FIRMWARE_HOST_SOURCES := $(addprefix tools/firmware/,record_history.cpp host_board.cpp images/exchange.cpp)
$(call objects,$(FIRMWARE_HOST_SOURCES)): FLAGS = $(OPTIMISE) -Itools/firmware
$(call objects,$(FIRMWARE_HOST_SOURCES)): $(filter %.hpp,$(GENERATED))
$(FIRMWARE)/host/record_history: $(call objects,tools/firmware/record_history.cpp) $(LIBRARIES)
	$(LINK)
$(FIRMWARE)/host/exchange: $(call objects,$(filter-out %history.cpp,$(FIRMWARE_HOST_SOURCES))) $(LIBRARIES)
	$(LINK)

# Folder, board, optimisation, library sources.
define firmware_build
$(FIRMWARE)/$(1)/%: COMPILE = $$(call say,compile) mkdir -p $$(@D); $$(ARM_CXX) $(CPU_$(2)) $(3) $$(ARM_FLAGS) -MMD -MP -c $$< -o $$@
$(FIRMWARE)/$(1)/obj/%.o: %.cpp
	$$(COMPILE)
$(FIRMWARE)/$(1)/images/cost-%.o: tools/firmware/images/cost.cpp | $(GENERATED)
	$$(COMPILE) -DRUNG_TEACHER=$$*Core
$(FIRMWARE)/$(1)/images/update-%.o: tools/firmware/images/update.cpp
	$$(COMPILE) -DRUNG_RELEASE=$$*
$(FIRMWARE)/$(1)/images/general-%.o: tools/firmware/images/general.cpp
	$$(COMPILE) -DRUNG_DIMS=$$*
$(FIRMWARE)/$(1)/images/%.o: tools/firmware/images/%.cpp | $(GENERATED)
	$$(COMPILE)
$(FIRMWARE)/$(1)/librung.a: $(patsubst %.cpp,$(FIRMWARE)/$(1)/obj/%.o,$(4))
	$$(call say,archive) rm -f $$@; arm-none-eabi-ar rcs $$@ $$^
$(FIRMWARE)/$(1)/%.elf: $(FIRMWARE)/$(1)/images/%.o $(patsubst %.cpp,$(FIRMWARE)/$(1)/obj/%.o,$(BOARD_SOURCES)) $(FIRMWARE)/$(1)/librung.a
	$$(call say,link) $$(ARM_CXX) $(CPU_$(2)) $(ARM_LINK_FLAGS) -T tools/firmware/boards/$(2).ld $$^ -o $$@
$(FIRMWARE)/$(1)/%.txt: $(FIRMWARE)/$(1)/%.elf
	$$(call say,run) tools/firmware/run $(2) $$< >$$@ || { cat $$@; false; }
.PRECIOUS: $(addprefix $(FIRMWARE)/$(1)/,obj/%.o images/%.o images/cost-%.o images/update-%.o images/general-%.o %.elf)
endef

$(eval $(call firmware_build,microbit,microbit,-O2 -DNDEBUG,$(TEACHER_SOURCES)))
$(eval $(call firmware_build,mps2-an500,mps2-an500,-O2 -DNDEBUG,$(TEACHER_SOURCES)))
$(eval $(call firmware_build,mps2-an500-Os,mps2-an500,-Os -DNDEBUG,$(ON_BOARD_SOURCES)))
$(eval $(call firmware_build,mps3-an547,mps3-an547,-O2 -DNDEBUG,$(ON_BOARD_SOURCES)))
$(eval $(call firmware_build,netduinoplus2,netduinoplus2,-O2 -DNDEBUG,$(LIBRARY_SOURCES)))
$(eval $(call firmware_build,netduinoplus2-Os,netduinoplus2,-Os -DNDEBUG -DRUNG_MIGRATIONS=1,$(LIBRARY_SOURCES)))
$(eval $(call firmware_build,netduinoplus2-O0,netduinoplus2,-O0,$(LIBRARY_SOURCES)))

COSTS := $(addprefix netduinoplus2/cost-,$(TEACHER_CORES))
IMAGES := $(addsuffix /teacher,microbit netduinoplus2 mps2-an500 mps3-an547) \
  $(addprefix netduinoplus2/,hello general-0 general-4 learn interrupt save exported kernel c_api) $(addprefix mps3-an547/,learn kernel) \
  mps2-an500-Os/workload
OTHER_LEVELS := $(addprefix netduinoplus2-Os/,teacher learn kernel c_api) \
  $(addprefix netduinoplus2-O0/,teacher learn interrupt c_api)
images = $(patsubst %,$(FIRMWARE)/%.$(1),$(2))

.PHONY: firmware firmware-test firmware-relay firmware-update firmware-table
firmware: $(call images,elf,$(IMAGES))

firmware-relay: $(FIRMWARE)/host/exchange $(FIRMWARE)/netduinoplus2/exchange.elf
	@tools/firmware/relay $(abspath $^)

firmware-update: $(call images,elf,$(addprefix netduinoplus2/,update-1 update-2 migrate) netduinoplus2-Os/migrate)
	@tools/firmware/update $^

firmware-test: $(call images,txt,$(IMAGES) $(OTHER_LEVELS) $(COSTS)) firmware-relay firmware-update
	@cd $(FIRMWARE) && for image in $(IMAGES) $(OTHER_LEVELS); do echo "$$image:" $$(cat $$image.txt); done
	@tools/firmware/check $(FIRMWARE)

firmware-table: $(call images,txt,$(COSTS) $(addprefix netduinoplus2/,general-0 general-4 teacher learn save) mps2-an500-Os/workload)
	@tools/firmware/table $^

-include $(shell find $(FIRMWARE) -name '*.d' 2>/dev/null)
