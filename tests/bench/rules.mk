# `make bench CELLS="keyed 10000"` runs a part of the tables. scripts/bench also counts for ARM.

# BENCH_SDL is a folder that build-sdl made, to use in place of the system's SDL2. That is the
# build for ARM, which goes without libswscale.
BENCH_CFLAGS = $(call package_cflags,pixman-1) \
               $(if $(BENCH_SDL),-isystem $(BENCH_SDL)/include/SDL2,\
                    $(call package_cflags,sdl2 libswscale) -DHAVE_SWSCALE)
BENCH_LIBS   = $(call package_libs,pixman-1 $(if $(BENCH_SDL),,sdl2 libswscale)) -lm

.PHONY: bench
bench: $(BUILD)/bench $(BUILD)/kmsprite-media
	$< $(CELLS)

$(BUILD)/obj/tests/bench/%.o: OWN_CPPFLAGS += $(BENCH_CFLAGS)

$(BUILD)/obj/tests/bench/text.o: assets/builtin/sans.ttf

$(BUILD)/bench: $(call objects_of,$(wildcard tests/bench/*.c)) $(CORE) $(BENCH_SDL:%=%/lib/libSDL2.a)
	$(LINK) -o $@ $^ $(OWN_LIBS) $(BENCH_LIBS)
