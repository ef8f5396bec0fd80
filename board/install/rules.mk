# make install and make uninstall. Each part also has a target of its own, such as install-program.

PREFIX     ?= /usr/local
BINDIR     ?= $(PREFIX)/bin
LIBDIR     ?= $(PREFIX)/lib
DATADIR    ?= $(PREFIX)/share
MANDIR     ?= $(DATADIR)/man
INCLUDEDIR ?= $(PREFIX)/include
INSTALL    ?= install
SCDOC      ?= scdoc

INSTALL_PARTS := program media mqtt scenes licence man completion library example preview archives
SCENE_FILES   := $(patsubst assets/scenes/%,%,$(sort $(shell find assets/scenes -type f)))
MAN_PAGES     := kmsprite.1 kmsprite-scene.5 kmsprite-mqtt.1 $(if $(filter yes,$(MEDIA)),kmsprite-media.1)
LEFT_OUT      := archives $(if $(filter yes,$(PREVIEW)),,preview) $(if $(filter yes,$(MEDIA)),,media)

# A path as one word for the shell. A leading ~/ stays outside the quotes, since not
# every shell expands it in PREFIX=~/.local.
quoted = $(subst <start>,,$(subst <start>'~/,~/',<start>'$(subst ','\'',$(1))'))
staged = $(call quoted,$(DESTDIR)$(1))

# $(call files_of_PART,VERB) applies VERB to each file of the part: its mode, source and place.
files_of_program = $(call $(1),755,$(BUILD)/kmsprite,$(BINDIR)/kmsprite)
files_of_media   = $(call $(1),755,$(BUILD)/kmsprite-media,$(BINDIR)/kmsprite-media)
files_of_mqtt    = $(call $(1),755,board/mqtt/kmsprite-mqtt,$(BINDIR)/kmsprite-mqtt)
files_of_licence = $(call $(1),644,LICENSE,$(DATADIR)/doc/kmsprite/LICENSE)
files_of_scenes  = $(foreach file,$(SCENE_FILES), \
    $(call $(1),644,assets/scenes/$(file),$(DATADIR)/kmsprite/scenes/$(file)))
files_of_man     = $(foreach page,$(MAN_PAGES), \
    $(call $(1),644,$(BUILD)/man/$(page),$(MANDIR)/man$(subst .,,$(suffix $(page)))/$(page)))
files_of_completion = \
    $(call $(1),644,board/install/completion.bash,$(DATADIR)/bash-completion/completions/kmsprite) \
    $(call $(1),644,board/install/completion.zsh,$(DATADIR)/zsh/site-functions/_kmsprite) \
    $(call $(1),644,board/install/completion.fish,$(DATADIR)/fish/vendor_completions.d/kmsprite.fish)
files_of_library = \
    $(call $(1),644,$(BUILD)/$(SONAME),$(LIBDIR)/$(SONAME)) \
    $(call $(1),644,$(BUILD)/libkmsprite.a,$(LIBDIR)/libkmsprite.a) \
    $(call $(1),644,$(BUILD)/kmsprite.pc,$(LIBDIR)/pkgconfig/kmsprite.pc) \
    $(call $(1),644,src/kmsprite.h,$(INCLUDEDIR)/kmsprite.h)
files_of_archives = $(foreach file,$(MADE_ARCHIVES), \
    $(call $(1),644,$(file),$(LIBDIR)/kmsprite/$(notdir $(file))))
files_of_example = \
    $(call $(1),644,assets/example/catch.c,$(DATADIR)/kmsprite/example/catch.c) \
    $(call $(1),644,assets/builtin/ball.png,$(DATADIR)/kmsprite/example/ball.png)
files_of_preview = \
    $(call $(1),755,$(BUILD)/kmsprite-preview,$(BINDIR)/kmsprite-preview) \
    $(call $(1),644,$(BUILD)/man/kmsprite-preview.1,$(MANDIR)/man1/kmsprite-preview.1)

define install_file
$(INSTALL) -D -m $(1) $(2) $(call staged,$(3))

endef

define uninstall_file
$(RM) $(call staged,$(3))

endef

.PHONY: install uninstall man need-scdoc $(INSTALL_PARTS:%=install-%)
install: $(patsubst %,install-%,$(filter-out $(LEFT_OUT),$(INSTALL_PARTS)))
install-program: $(BUILD)/kmsprite
install-media: media
install-man: man
install-library: library $(BUILD)/kmsprite.pc
install-archives: archives
install-preview: preview $(BUILD)/man/kmsprite-preview.1

$(INSTALL_PARTS:%=install-%): install-%:
	$(call files_of_$*,install_file)
	$(if $(filter library,$*),$(link_library))

# The dynamic linker finds a new library in /usr/local/lib only after ldconfig.
define link_library
ln -sf $(SONAME) $(call staged,$(LIBDIR)/libkmsprite.so)
$(if $(DESTDIR),,[ "$$(id -u)" != 0 ] || PATH="$$PATH:/sbin" ldconfig || true)
endef

# It names the folders, so it is written afresh for each install.
.PHONY: $(BUILD)/kmsprite.pc
$(BUILD)/kmsprite.pc: | library
	$(RM) $@
	printf '%s=%s\n' prefix $(call quoted,$(PREFIX)) libdir $(call quoted,$(LIBDIR)) \
	    includedir $(call quoted,$(INCLUDEDIR)) | sed 's/[ "#'\'']/\\&/g' >$@
	sed -e 's/@VERSION@/$(VERSION)/; s/@PACKAGES@/$(STATIC_PACKAGES)/' \
	    -e 's/@LACKING@/$(LACKING_NAMES:%=-l%)/' board/install/kmsprite.pc.in >>$@

# What the user has put among the scenes stays, and so do the folders that others share.
uninstall:
	$(foreach part,$(INSTALL_PARTS),$(call files_of_$(part),uninstall_file))
	$(RM) $(call staged,$(LIBDIR)/libkmsprite.so)
	for folder in $(call staged,$(DATADIR)/kmsprite) $(call staged,$(DATADIR)/doc/kmsprite) \
	    $(call staged,$(LIBDIR)/kmsprite); do \
	    [ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; \
	done

man: $(MAN_PAGES:%=$(BUILD)/man/%)

$(BUILD)/man/%: docs/man/%.scd | need-scdoc
	@mkdir -p $(@D)
	$(SCDOC) <$< >$@

need-scdoc:
	@command -v $(SCDOC) >/dev/null || scripts/install-packages install
