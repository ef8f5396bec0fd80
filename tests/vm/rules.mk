# Makes input devices in the guest.
$(BUILD)/gadget: $(BUILD)/obj/tests/vm/gadget.o
	$(LINK) -o $@ $^ $(call package_libs,libevdev)
