# Debian's packages, as $(BUILD)/kmsprite_VERSION_ARCH.deb.

.PHONY: deb
deb:
	@board/debian/make-deb $(VERSION) $(BUILD)
