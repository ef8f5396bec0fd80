# One stripped program that needs no other file, for an initramfs.

.PHONY: static
static: $(BUILD)/kmsprite-static

$(BUILD)/kmsprite-static: $(CLI_OBJECTS) $(CORE)
	$(LINK) -static -s -Wl,--gc-sections -o $@ $^ $(call own_libs,--static) $(LDLIBS)
