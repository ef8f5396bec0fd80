# `make bench CELLS="keyed 10000"` runs a part of the table.

BENCH_PACKAGES := sdl2 pixman-1

.PHONY: bench
bench: $(BUILD)/bench
	$< $(CELLS)

$(BUILD)/obj/tests/bench/%.o: OWN_CPPFLAGS += $(call package_cflags,$(BENCH_PACKAGES))

$(BUILD)/obj/tests/bench/text.o: assets/builtin/sans.ttf

$(BUILD)/bench: $(call objects_of,$(wildcard tests/bench/*.c)) $(CORE)
	$(LINK) -o $@ $^ $(OWN_LIBS) $(call package_libs,$(BENCH_PACKAGES)) -lm
