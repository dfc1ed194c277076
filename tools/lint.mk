# make format rewrites the code; make lint checks it. make tidy/FILE checks one file.
CODE = $(shell find include src tests tools docs -name '*.[ch]pp' -o -name '*.cc' -o -name '*.[ch]')
PYTHON_CODE = $(shell find tools docs -name '*.py')
# The first two are inline assembly for ARM. The last includes a header that its test exports.
UNTIDIED := tools/firmware/semihosting.cpp tools/firmware/timer.cpp tests/cli/exported_policy.cc
TIDY_SOURCES = $(filter %.cpp %.cc %.c,$(CODE))
TIDY_FLAGS = $(STANDARD) $(INCLUDES) $(TEST_FLAGS) -Itools/firmware -DRUNG_TEACHER=MmAclCore

.PHONY: format format-check lint python-lint
format:
	@clang-format -i $(CODE)

format-check:
	@clang-format --dry-run --Werror $(CODE)

tidy/%.c: TIDY_FLAGS = -std=c99 -Iinclude
tidy/%:
	$(call say,check) clang-tidy --quiet $* -- $(TIDY_FLAGS) -fno-caret-diagnostics

$(addprefix tidy/,$(filter tools/firmware/%,$(TIDY_SOURCES))): $(GENERATED)

lint: format-check $(addprefix tidy/,$(filter-out $(UNTIDIED),$(TIDY_SOURCES)))
	@python3 tools/check_tree.py

python-lint:
	ruff check $(PYTHON_CODE)
	ruff format --check $(PYTHON_CODE)
	mypy $(PYTHON_CODE)
