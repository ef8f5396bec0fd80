# An SD card for a Raspberry Pi. SCENE goes by the environment as it was typed, whatever is in it.

unexport SCENE

.PHONY: image
image: export KMSPRITE_SCENE := $(value SCENE)
image:
	@MAKEFLAGS= board/rpi/make-image $(BUILD)/kmsprite-rpi.img "$$KMSPRITE_SCENE"
