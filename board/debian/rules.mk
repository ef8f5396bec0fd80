# Debian's packages, as $(BUILD)/NAME_VERSION_ARCH.deb.

.PHONY: deb
deb:
	@PREVIEW=$(PREVIEW) MEDIA=$(MEDIA) board/debian/make-deb $(VERSION) $(BUILD)
