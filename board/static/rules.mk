# One stripped program that needs no other file, for an initramfs.

.PHONY: static
static: $(BUILD)/kmsprite-static

$(BUILD)/kmsprite-static: $(CLI_OBJECTS) $(call objects_of,board/static/freetype.c) $(CORE) \
                          board/static/no-unwind.ld
	$(LINK) -static -s -Wl,--gc-sections,-T,$(filter %.ld,$^) -o $@ $(filter-out %.ld,$^) \
	    $(call own_libs,--static) $(LDLIBS)
