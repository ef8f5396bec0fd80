# Everything is written under $(BUILD). CC, CPPFLAGS, CFLAGS, LDFLAGS and PKG_CONFIG are yours.
#
#   make                the program, build/kmsprite
#   make media          build/kmsprite-media, which needs FFmpeg; `make` builds it if that is found
#   make static         the same with its libraries inside, build/kmsprite-static
#   make library        libkmsprite, shared and static
#   make preview        build/kmsprite-preview, which needs SDL2
#   make install        all but the static one, with scenes and man pages; takes PREFIX and DESTDIR
#   make deb            Debian's packages, build/*.deb
#   make image          an SD card for a Raspberry Pi, build/kmsprite-rpi.img; takes SCENE
#   make units          the unit tests, build/tests/test_*
#   make bench          the renderer's speed beside SDL2 and pixman
#   WEBP=no LCMS=no FONTCONFIG=no QR=no    leave out WebP, colour profiles, installed fonts, QR codes
#   SOUND=no            leave out alsa-lib
#   VIDEO=no            leave out video, and sound other than WAV
#   WERROR=1            warnings are errors
#   SANITIZE=address,undefined

VERSION    := 0.1.0
BUILD      ?= build
PKG_CONFIG ?= pkg-config
CFLAGS     ?= -O2 -g

# Optional parts. A build with one of them set to "no" names it when a scene needs it.
WEBP       ?= yes
LCMS       ?= yes
FONTCONFIG ?= yes
QR         ?= yes
VIDEO      ?= yes
SOUND      ?= yes
if_yes      = $(if $(filter no,$(1)),,$(2))

PACKAGES := libdrm libevdev freetype2 fribidi libpng libjpeg jansson expat zlib harfbuzz libunibreak libzstd \
            $(call if_yes,$(WEBP),libwebpdemux) $(call if_yes,$(LCMS),lcms2) \
            $(call if_yes,$(FONTCONFIG),fontconfig) $(call if_yes,$(QR),qrcodegen) \
            $(call if_yes,$(SOUND),alsa)
FEATURES := $(call if_yes,$(WEBP),-DHAVE_WEBP) $(call if_yes,$(LCMS),-DHAVE_LCMS) \
            $(call if_yes,$(FONTCONFIG),-DHAVE_FONTCONFIG) $(call if_yes,$(QR),-DHAVE_QR) \
            $(call if_yes,$(VIDEO),-DHAVE_VIDEO) \
            $(call if_yes,$(SOUND),-DHAVE_SOUND)

# Libraries' headers are system headers, so that their warnings are not ours.
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --silence-errors --cflags $(1)))
package_libs   = $(shell $(PKG_CONFIG) --silence-errors --libs $(1))

OWN_CPPFLAGS := -Isrc -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 \
                -DKMSPRITE_VERSION='"$(VERSION)"' $(FEATURES) $(call package_cflags,$(PACKAGES))
OWN_CFLAGS   := -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
                -Wvla -fPIC -fvisibility=hidden $(if $(WERROR),-Werror) \
                $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
PLAIN_LIBS   := -lgif -lcsv -lm -lrt # giflib and libcsv ship no .pc file
OWN_LIBS     := $(call package_libs,$(PACKAGES)) $(PLAIN_LIBS)

COMPILE = $(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) $(OWN_CFLAGS) $(CFLAGS) -MMD -MP
LINK    = $(CC) $(OWN_CFLAGS) $(CFLAGS) $(LDFLAGS)

objects_of   = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
CLI_OBJECTS  := $(call objects_of,$(wildcard src/cli/*.c))
CORE_OBJECTS := $(call objects_of,$(filter-out src/cli/% src/decoder/% src/preview/%, \
                    $(wildcard src/*/*.c src/*/*/*.c)))
CORE         := $(BUILD)/obj/core.a

PREVIEW_SHARES  := first_scene json_file option_file option_table options preset_check save \
                   scene_queue setup signals
PREVIEW_OBJECTS := $(call objects_of,$(wildcard src/preview/*.c) $(PREVIEW_SHARES:%=src/cli/%.c))
SONAME          := libkmsprite.so.0

# Whether install and deb take the preview along. A kiosk is spared SDL, unless it has that already.
PREVIEW ?= $(shell $(PKG_CONFIG) --exists sdl2 && echo yes)

# Whether make and install take the decoder along.
FFMPEG          := libavformat libavcodec libavutil libswscale libswresample
MEDIA           ?= $(call if_yes,$(VIDEO),$(shell $(PKG_CONFIG) --exists $(FFMPEG) && echo yes))
DECODER_OBJECTS := $(call objects_of,$(wildcard src/decoder/*.c))

.PHONY: all library media preview clean
all: $(BUILD)/kmsprite $(if $(filter yes,$(MEDIA)),media)
media: $(BUILD)/kmsprite-media
library: $(BUILD)/$(SONAME) $(BUILD)/libkmsprite.a
preview: $(BUILD)/kmsprite-preview

.PHONY: sdl-found
sdl-found:
	@$(PKG_CONFIG) --exists sdl2 || { echo >&2 "The preview needs SDL2." \
	    "On Debian, scripts/install-packages preview installs libsdl2-dev."; exit 1; }

$(call objects_of,$(wildcard src/preview/*.c)): | sdl-found
$(BUILD)/obj/src/preview/%.o: OWN_CPPFLAGS += $(call package_cflags,sdl2)
$(BUILD)/kmsprite-preview: $(PREVIEW_OBJECTS) $(CORE)
	$(LINK) -o $@ $^ $(OWN_LIBS) $(call package_libs,sdl2) $(LDLIBS)

.PHONY: ffmpeg-found
ffmpeg-found:
	@$(PKG_CONFIG) --exists $(FFMPEG) || { echo >&2 "kmsprite-media needs FFmpeg's libraries." \
	    "On Debian, scripts/install-packages video installs them."; exit 1; }

$(DECODER_OBJECTS): | ffmpeg-found
$(DECODER_OBJECTS): OWN_CPPFLAGS += $(call package_cflags,$(FFMPEG))
$(BUILD)/kmsprite-media: $(DECODER_OBJECTS) $(call objects_of,src/base/integer.c src/base/monotonic.c)
	$(LINK) -o $@ $^ $(call package_libs,$(FFMPEG)) -lm $(LDLIBS)

$(BUILD)/$(SONAME): $(CORE_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME) -o $@ $^ $(OWN_LIBS) $(LDLIBS)

# One object, in which every name but the header's can be made local.
$(BUILD)/libkmsprite.a: $(CORE_OBJECTS)
	$(CC) -r -nostdlib -o $(BUILD)/obj/kmsprite.o $^
	$$($(CC) -print-prog-name=objcopy) --localize-hidden $(BUILD)/obj/kmsprite.o
	$(RM) $@
	$(AR) qcs $@ $(BUILD)/obj/kmsprite.o

$(BUILD)/kmsprite: $(CLI_OBJECTS) $(CORE)
	$(LINK) -o $@ $^ $(OWN_LIBS) $(LDLIBS)

$(CORE): $(CORE_OBJECTS)
	$(RM) $@
	$(AR) qcs $@ $^

.PHONY: libraries-found
libraries-found:
	@$(PKG_CONFIG) --print-errors --short-errors --exists $(PACKAGES) || { echo >&2 \
	    "On Debian, scripts/install-packages build installs what is lacking of:" \
	    $$(grep '^[a-z]' scripts/packages/build); exit 1; }

# The switches of the last build. If one has changed, everything is compiled again.
SWITCHES := $(BUILD)/obj/switches
ifneq ($(file <$(SWITCHES)),switches: $(strip $(FEATURES)))
.PHONY: $(SWITCHES)
endif
$(SWITCHES): | libraries-found
	@mkdir -p $(@D)
	@echo 'switches: $(strip $(FEATURES))' >$@

$(BUILD)/obj/%.o: %.c Makefile $(SWITCHES) | libraries-found
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# Neither a frame nor a loop over pixels spends its time here, and the static program must be small.
COLD := cli/% media/% scene/% input/% display/% player/% data/% image/map/% image/slides/% image/sheet% \
        text/font% base/zone% audio/alsa% audio/sound_output%
ifeq ($(origin CFLAGS),file)
$(COLD:%=$(BUILD)/obj/src/%.o): CFLAGS += -Os
endif

# Compiled in by EMBED().
$(BUILD)/obj/src/text/builtin_font.o: assets/builtin/sans.ttf
$(BUILD)/obj/src/scene/scene.o: assets/builtin/demo.ini assets/builtin/ball.png

clean:
	$(RM) -r $(BUILD)

-include $(wildcard board/*/rules.mk tests/*/rules.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

.DELETE_ON_ERROR:
.SECONDARY:
