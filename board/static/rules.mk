# One stripped program that needs no other file, for an initramfs.

# Debian has no static form of these packages. Those that the compiler does not find are built here.
found_archive    = $(shell $(CC) $(LDFLAGS) -print-file-name=lib$(1:lib%=%).a 2>/dev/null)
LACKING         := $(foreach package,$(filter harfbuzz lcms2 libunibreak,$(PACKAGES)), \
                       $(if $(filter lib%,$(call found_archive,$(package))),$(package)))
LACKING_NAMES   := $(LACKING:lib%=%)
MADE_ARCHIVES   := $(LACKING_NAMES:%=$(BUILD)/static/lib%.a)
STATIC_PACKAGES := $(filter-out $(LACKING),$(PACKAGES))

.PHONY: static archives static-tools
static: $(BUILD)/kmsprite-static
archives: $(MADE_ARCHIVES)

$(BUILD)/kmsprite-static: $(MADE_ARCHIVES) $(CLI_OBJECTS) $(call objects_of,$(wildcard board/static/*.c)) \
                          $(CORE) board/static/no-unwind.ld
	$(LINK) -static -s -Wl,--gc-sections,-T,$(filter %.ld,$^) -o $@ $(filter %.o,$^) $(CORE) \
	    -L$(BUILD)/static $(LACKING_NAMES:%=-l%) $(call package_libs,--static $(STATIC_PACKAGES)) \
	    $(PLAIN_LIBS) $(LDLIBS)

static-tools:
	@scripts/install-packages build static

$(BUILD)/static/lib%.a: board/static/build-library | static-tools
	CC='$(CC)' CXX='$(CXX)' AR='$(AR)' CPPFLAGS='$(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' $< $* $(@D)
