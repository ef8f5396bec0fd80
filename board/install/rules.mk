# make install and make uninstall. Each part also has a target of its own, such as install-program.

PREFIX  ?= /usr/local
BINDIR  ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR  ?= $(DATADIR)/man
INSTALL ?= install
SCDOC   ?= scdoc

INSTALL_PARTS := program scenes licence man completion
SCENE_FILES   := $(patsubst assets/scenes/%,%,$(wildcard assets/scenes/*.ini assets/scenes/*/*))
MAN_PAGES     := kmsprite.1 kmsprite-scene.5

# A path under DESTDIR, as one word for the shell. A leading ~/ stays outside the quotes, since not
# every shell expands it in PREFIX=~/.local.
staged = $(subst <start>,,$(subst <start>'~/,~/',<start>'$(subst ','\'',$(DESTDIR)$(1))'))

# $(call files_of_PART,VERB) applies VERB to each file of the part: its mode, source and place.
files_of_program = $(call $(1),755,$(BUILD)/kmsprite,$(BINDIR)/kmsprite)
files_of_licence = $(call $(1),644,LICENSE,$(DATADIR)/doc/kmsprite/LICENSE)
files_of_scenes  = $(foreach file,$(SCENE_FILES), \
    $(call $(1),644,assets/scenes/$(file),$(DATADIR)/kmsprite/scenes/$(file)))
files_of_man     = $(foreach page,$(MAN_PAGES), \
    $(call $(1),644,$(BUILD)/man/$(page),$(MANDIR)/man$(subst .,,$(suffix $(page)))/$(page)))
files_of_completion = \
    $(call $(1),644,board/install/completion.bash,$(DATADIR)/bash-completion/completions/kmsprite) \
    $(call $(1),644,board/install/completion.zsh,$(DATADIR)/zsh/site-functions/_kmsprite) \
    $(call $(1),644,board/install/completion.fish,$(DATADIR)/fish/vendor_completions.d/kmsprite.fish)

define install_file
$(INSTALL) -D -m $(1) $(2) $(call staged,$(3))

endef

define uninstall_file
$(RM) $(call staged,$(3))

endef

.PHONY: install uninstall man need-scdoc $(INSTALL_PARTS:%=install-%)
install: $(INSTALL_PARTS:%=install-%)
install-program: $(BUILD)/kmsprite
install-man: man

$(INSTALL_PARTS:%=install-%): install-%:
	$(call files_of_$*,install_file)

# What the user has put among the scenes stays, and so do the folders that others share.
uninstall:
	$(foreach part,$(INSTALL_PARTS),$(call files_of_$(part),uninstall_file))
	for folder in $(call staged,$(DATADIR)/kmsprite) $(call staged,$(DATADIR)/doc/kmsprite); do \
	    [ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; \
	done

man: $(MAN_PAGES:%=$(BUILD)/man/%)

$(BUILD)/man/%: docs/man/%.scd | need-scdoc
	@mkdir -p $(@D)
	$(SCDOC) <$< >$@

need-scdoc:
	@command -v $(SCDOC) >/dev/null || scripts/install-packages install
