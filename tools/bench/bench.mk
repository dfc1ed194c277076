# make bench times a native and a portable build, prints one table, and writes build/bench.json.
# Run nothing else meanwhile.
BENCH_PARTS := learning networks products teachers

$(BUILD)/rung-bench: $(call objects,$(BENCH_SOURCES)) $(LIBRARIES)
	$(LINK)

.PHONY: bench
bench: $(BUILD)/rung-bench $(BUILD)/rung
	@$(MAKE) BUILD=$(BUILD)/portable ARCH= $(BUILD)/portable/rung-bench
	@$(BUILD)/rung-bench $(BENCH_PARTS) $(BUILD)/rung >$(BUILD)/bench.tsv
	@$(BUILD)/portable/rung-bench $(BENCH_PARTS) >$(BUILD)/portable/bench.tsv
	@awk -v json=$(BUILD)/bench.json -f tools/bench/table.awk $(BUILD)/portable/bench.tsv $(BUILD)/bench.tsv
