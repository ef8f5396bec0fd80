# Debian's packages, as $(BUILD)/NAME_VERSION_ARCH.deb.

.PHONY: deb
deb:
	@PREVIEW=$(PREVIEW) board/debian/make-deb $(VERSION) $(BUILD)
