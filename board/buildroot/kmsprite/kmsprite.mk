# Builds the checkout that this folder is in. Buildroot names a package after its recipe's folder.

KMSPRITE_SITE = $(BR2_EXTERNAL_KMSPRITE_PATH)/../..
KMSPRITE_SITE_METHOD = local
KMSPRITE_OVERRIDE_SRCDIR_RSYNC_EXCLUSIONS = --exclude=/build
KMSPRITE_LICENSE = MIT
KMSPRITE_LICENSE_FILES = LICENSE
KMSPRITE_DEPENDENCIES = host-pkgconf expat freetype giflib harfbuzz jansson jpeg libdrm libevdev \
	libcsv libfribidi libpng libunibreak zlib zstd \
	$(if $(BR2_PACKAGE_ALSA_LIB),alsa-lib) \
	$(if $(BR2_PACKAGE_FFMPEG),ffmpeg) \
	$(if $(BR2_PACKAGE_WEBP),webp) \
	$(if $(BR2_PACKAGE_LCMS2),lcms2) \
	$(if $(BR2_PACKAGE_FONTCONFIG),fontconfig)

KMSPRITE_MAKE = $(TARGET_MAKE_ENV) $(MAKE) -C $(@D) $(TARGET_CONFIGURE_OPTS) PREFIX=/usr QR=no \
	SOUND=$(if $(BR2_PACKAGE_ALSA_LIB),yes,no) \
	VIDEO=$(if $(BR2_PACKAGE_FFMPEG),yes,no) \
	WEBP=$(if $(BR2_PACKAGE_WEBP),yes,no) \
	LCMS=$(if $(BR2_PACKAGE_LCMS2),yes,no) \
	FONTCONFIG=$(if $(BR2_PACKAGE_FONTCONFIG),yes,no)

define KMSPRITE_BUILD_CMDS
	$(KMSPRITE_MAKE) all
endef

define KMSPRITE_INSTALL_TARGET_CMDS
	$(KMSPRITE_MAKE) DESTDIR=$(TARGET_DIR) install-program install-scenes \
		$(if $(BR2_PACKAGE_FFMPEG),install-media)
endef

$(eval $(generic-package))
