# One stripped program that needs no other file, for an initramfs.

# Debian has no static form of these packages. Those that the compiler does not find are built here.
archive_name     = $(patsubst alsa,asound,$(1:lib%=%))
found_archive    = $(shell $(CC) $(LDFLAGS) -print-file-name=lib$(archive_name).a 2>/dev/null)
LACKING         := $(foreach package,$(filter alsa harfbuzz lcms2 libunibreak,$(PACKAGES)), \
                       $(if $(filter lib%,$(call found_archive,$(package))),$(package)))
LACKING_NAMES   := $(call archive_name,$(LACKING))
MADE_ARCHIVES   := $(LACKING_NAMES:%=$(BUILD)/static/lib%.a)
STATIC_PACKAGES := $(filter-out $(LACKING),$(PACKAGES))

# Where libraries are built, FreeType is too, since Debian's is larger.
SMALL_FREETYPE  := $(if $(MADE_ARCHIVES),$(BUILD)/static/libfreetype.a)

.PHONY: static archives static-tools
static: $(BUILD)/kmsprite-static
archives: $(MADE_ARCHIVES)

# The file is padded to a page. The Raspberry Pi 5 has the largest pages of the Pis, 16 KiB.
$(BUILD)/kmsprite-static: $(MADE_ARCHIVES) $(SMALL_FREETYPE) $(CLI_OBJECTS) $(CORE) \
                          $(call objects_of,$(wildcard board/static/*.c)) board/static/unused.ld \
                          board/static/check-unused
	$(LINK) -static -s -Wl,--cref,--gc-sections,-z,max-page-size=16384,-T,$(filter %.ld,$^) -o $@ \
	    $(filter %.o,$^) $(CORE) -L$(BUILD)/static $(LACKING_NAMES:%=-l%) \
	    $(call package_libs,--static $(STATIC_PACKAGES)) $(PLAIN_LIBS) $(LDLIBS) \
	    >$(BUILD)/static/references
	board/static/check-unused $(BUILD)/static/references src board/static

$(BUILD)/obj/board/static/builtin_font.o: $(BUILD)/static/sans.ttf.zst
$(BUILD)/obj/board/static/builtin_font.o: OWN_CFLAGS += -Wa,-I$(BUILD)/static
$(BUILD)/static/sans.ttf.zst: assets/builtin/sans.ttf | static-tools
	@mkdir -p $(@D)
	zstd -19 --stdout $< >$@

static-tools:
	@scripts/install-packages build static

$(BUILD)/static/lib%.a: board/static/build-library | static-tools
	CC='$(CC)' CXX='$(CXX)' AR='$(AR)' CPPFLAGS='$(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' $< $* $(@D)
