# Makes input devices in the guest.
$(BUILD)/gadget: $(BUILD)/obj/tests/vm/gadget.o
	$(LINK) -o $@ $^ $(call package_libs,libevdev)

# Acts as a television on HDMI-CEC in the guest.
$(BUILD)/television: $(BUILD)/obj/tests/vm/television.o
	$(LINK) -o $@ $^

# Measures the delay of sound in the guest.
$(BUILD)/listener: $(BUILD)/obj/tests/vm/listener.o
	$(LINK) -o $@ $^ $(call package_libs,alsa)

# Plays sound through the library in the guest.
$(BUILD)/chime: $(BUILD)/obj/tests/vm/chime.o $(CORE)
	$(LINK) -s -o $@ $^ $(OWN_LIBS)
