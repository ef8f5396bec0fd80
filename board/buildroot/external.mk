include $(BR2_EXTERNAL_KMSPRITE_PATH)/kmsprite/kmsprite.mk
