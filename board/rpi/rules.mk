# An SD card for a Raspberry Pi. SCENE goes by the environment as it was typed, whatever is in it.

unexport SCENE

# Video makes the image twice as large, so here it has to be asked for.
IMAGE_VIDEO := $(if $(filter file,$(origin VIDEO)),no,$(VIDEO))

.PHONY: image
image: export KMSPRITE_SCENE := $(value SCENE)
image:
	@MAKEFLAGS= VIDEO=$(IMAGE_VIDEO) board/rpi/make-image $(BUILD)/kmsprite-rpi.img "$$KMSPRITE_SCENE"
