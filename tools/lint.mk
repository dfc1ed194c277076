# make format rewrites the code; make lint checks it. make tidy/FILE checks one file.
CODE = $(shell find include src tests tools docs -name '*.[ch]pp' -o -name '*.[ch]')
TIDY_SOURCES = $(LIBRARY_SOURCES) $(HOST_SOURCES) $(COMMAND_SOURCES) $(BENCH_SOURCES) \
  $(TEST_SOURCES) $(EXAMPLE_SOURCES)

.PHONY: format format-check lint
format:
	clang-format -i $(CODE)

format-check:
	@clang-format --dry-run --Werror $(CODE)

tidy/%:
	$(call say,check) clang-tidy --quiet $* -- $(STANDARD) $(INCLUDES) $(TEST_FLAGS) \
	  -fno-caret-diagnostics

lint: format-check $(addprefix tidy/,$(TIDY_SOURCES))
