# make format rewrites the code; make lint checks it. make tidy/FILE checks one file.
CODE = $(shell find include src tests tools docs -name '*.[ch]pp' -o -name '*.cc' -o -name '*.[ch]')
PYTHON_CODE = $(shell find tools docs -name '*.py')
# These include a header that their test exports.
UNTIDIED = tests/cli/exported_policy.cc tests/import/warm_start.cc \
  $(if $(TIDY_PLUGIN),,tools/tidy/skip_system_headers.cc)
TIDY_SOURCES = $(filter %.cpp %.cc %.c,$(CODE))
TIDY_FLAGS = $(STANDARD) $(INCLUDES) $(TEST_FLAGS) -Itools/firmware -Idocs/examples -Itests/store -DRUNG_RELEASE=2 -DRUNG_TEACHER=MmAclCore

.PHONY: format format-check lint python-lint
format:
	@clang-format -i $(CODE)

format-check:
	@clang-format --dry-run --Werror $(CODE)

tidy/%.c: TIDY_FLAGS = -std=c99 -Iinclude
# These hold ARM assembly, so they are read with the cross-compiler's headers.
$(addprefix tidy/,$(BOARD_SOURCES)): TIDY_FLAGS += --target=arm-none-eabi -mcpu=cortex-m4 \
  $(shell $(ARM_CXX) -xc++ -E -v /dev/null 2>&1 | sed -n 's|^ \(/.*arm-none-eabi/include[^ ]*\)$$|-isystem \1|p')
# Where clang-tidy's own headers are installed (libclang-dev), a plugin makes it several times faster.
LLVM_INCLUDES := $(abspath $(dir $(realpath $(shell command -v clang-tidy)))../include)
TIDY_PLUGIN := $(if $(wildcard $(LLVM_INCLUDES)/clang-tidy),$(BUILD)/skip_system_headers.so)
tidy/tools/tidy/%: TIDY_FLAGS = $(STANDARD) -isystem $(LLVM_INCLUDES)
$(BUILD)/skip_system_headers.so: tools/tidy/skip_system_headers.cc
	$(call say,compile) mkdir -p $(@D); \
	$(CXX) $(STANDARD) -fPIC -fno-rtti -isystem $(LLVM_INCLUDES) -c $< -o $@.o && $(CXX) -shared $@.o -o $@

# The analyser's default of 225,000 nodes a function doubles the time.
tidy/%: $(TIDY_PLUGIN)
	$(call say,check) clang-tidy --quiet $(if $(TIDY_PLUGIN),--load $(TIDY_PLUGIN) '--checks=rung-*') $* -- \
	  $(TIDY_FLAGS) -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=20000

$(addprefix tidy/,$(filter tools/firmware/%,$(TIDY_SOURCES))): $(GENERATED)

lint: format-check $(addprefix tidy/,$(filter-out $(UNTIDIED),$(TIDY_SOURCES)))
	@python3 tools/check_tree.py

python-lint:
	ruff check $(PYTHON_CODE)
	ruff format --check $(PYTHON_CODE)
	mypy $(PYTHON_CODE)
