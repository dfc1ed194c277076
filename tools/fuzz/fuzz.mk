#make fuzz runs libFuzzer on each parser, under ASan and UBSan, for FUZZ_SECONDS.It needs clang.
FUZZ_SECONDS ?= 60
FUZZ_SOURCES := $(wildcard tools/fuzz/*.cpp)
FUZZERS := $(basename $(notdir $(FUZZ_SOURCES)))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: fuzz
fuzz:
	$(MAKE) $(addprefix run-fuzzer/,$(FUZZERS)) BUILD=$(BUILD)/fuzz CXX=clang++ ARCH= OPTIMISE=-O1 \
	  CXXFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link -gline-tables-only'

$(addprefix $(BUILD)/,$(FUZZERS)): $(BUILD)/%: $(BUILD)/obj/tools/fuzz/%.o $(LIBRARIES)
	$(LINK) -fsanitize=fuzzer

run-fuzzer/%: $(BUILD)/%
	@mkdir -p $<-corpus
	$< $<-corpus $(if $(filter csv,$*),tools/fuzz/seeds) -max_total_time=$(FUZZ_SECONDS) -max_len=400 \
	  -len_control=10 -timeout=10 -artifact_prefix=$<- 2>$<.log || { tail -n 40 $<.log; false; }
	@tail -n 1 $<.log
