# Makes input devices in the guest.
$(BUILD)/gadget: $(BUILD)/obj/tests/vm/gadget.o
	$(LINK) -o $@ $^ $(call package_libs,libevdev)

# Acts as a television on HDMI-CEC in the guest.
$(BUILD)/television: $(BUILD)/obj/tests/vm/television.o
	$(LINK) -o $@ $^
