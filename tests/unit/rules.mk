# Each tests/unit/test_NAME.c is one program. The other files here are helpers, and a test links
# those that it calls.

UNIT_PACKAGES := cmocka pixman-1
UNITS         := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
UNIT_HELPERS  := $(BUILD)/obj/unit-helpers.a

# These calls go through allocations.c.
ALLOCATORS      := malloc calloc realloc reallocarray aligned_alloc strdup strndup
WRAP_ALLOCATORS := $(ALLOCATORS:%=-Wl,--wrap=%)

# In these tests, these calls go to fake_drm.c.
FAKE_DRM_UNITS := $(BUILD)/tests/test_choice $(BUILD)/tests/test_kms $(BUILD)/tests/test_recovery \
                  $(BUILD)/tests/test_live_brightness \
                  $(BUILD)/tests/test_live_data $(BUILD)/tests/test_live_player \
                  $(BUILD)/tests/test_live_slideshow $(BUILD)/tests/test_live_time \
                  $(BUILD)/tests/test_live_sync $(BUILD)/tests/test_live_video $(BUILD)/tests/test_kms_heads \
                  $(BUILD)/tests/test_kms_planes $(BUILD)/tests/test_live_sound $(BUILD)/tests/test_plane_video \
                  $(BUILD)/tests/test_content_loader $(BUILD)/tests/test_live_events \
                  $(BUILD)/tests/test_plane_pictures $(BUILD)/tests/test_plane_plans \
                  $(BUILD)/tests/test_plane_usage $(BUILD)/tests/test_live_screens
FAKE_DRM_CALLS := monotonic_ns alarm_set node_list node_open node_map node_is_at hotplug_init \
                  hotplug_read background_call_start background_call_join
$(FAKE_DRM_UNITS): UNIT_LDFLAGS += $(FAKE_DRM_CALLS:%=-Wl,--wrap=%)

# This test can delay or refuse a write to a backlight.
$(BUILD)/tests/test_live_brightness: UNIT_LDFLAGS += -Wl,--wrap=backlight_write

# These tests have a wall clock of their own.
$(BUILD)/tests/test_live_time $(BUILD)/tests/test_live_sync: UNIT_LDFLAGS += -Wl,--wrap=realtime_ns

# This test counts the requests to a television.
$(BUILD)/tests/test_live_sync: UNIT_LDFLAGS += -Wl,--wrap=input_set_television_power

# In this test, these calls go to stand-ins for the sound device and the decoder.
FAKE_SOUND_CALLS := sound_output_open sound_output_close sound_output_set_clock \
                    sound_output_set_connector sound_output_set_active \
                    media_probe sound_stream_open sound_stream_close sound_stream_read
$(BUILD)/tests/test_live_sound: UNIT_LDFLAGS += $(FAKE_SOUND_CALLS:%=-Wl,--wrap=%)

# This test sees which thread waits for a decoder.
$(BUILD)/tests/test_live_video: UNIT_LDFLAGS += -Wl,--wrap=video_stream_view,--wrap=video_stream_close

# This test has a disk that it can hold up.
$(BUILD)/tests/test_state_store: UNIT_LDFLAGS += -Wl,--wrap=fsync

# In these tests, these calls go to fake_evdev.c.
FAKE_EVDEV_UNITS := $(BUILD)/tests/test_input $(BUILD)/tests/test_buttons $(BUILD)/tests/test_pointing
FAKE_EVDEV_CALLS := libevdev_new_from_fd libevdev_free libevdev_grab libevdev_next_event
$(FAKE_EVDEV_UNITS): UNIT_LDFLAGS += $(FAKE_EVDEV_CALLS:%=-Wl,--wrap=%)

# This test gives libjpeg-turbo the defaults of IJG's library.
$(BUILD)/tests/test_jpeg: UNIT_LDFLAGS += -Wl,--wrap=jpeg_read_header

$(BUILD)/obj/tests/unit/test_fonts.o: assets/builtin/sans.ttf

.PHONY: units
units: $(UNITS)

$(BUILD)/obj/tests/unit/%.o: OWN_CPPFLAGS += $(call package_cflags,$(UNIT_PACKAGES))

$(UNIT_HELPERS): $(call objects_of,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/tests/test_%: $(BUILD)/obj/tests/unit/test_%.o $(UNIT_HELPERS) $(CORE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $< -Wl,--start-group $(UNIT_HELPERS) $(CORE) -Wl,--end-group $(UNIT_LDFLAGS) \
		$(WRAP_ALLOCATORS) $(OWN_LIBS) $(call package_libs,$(UNIT_PACKAGES)) -lm

$(UNITS): | $(if $(filter yes,$(MEDIA)),$(BUILD)/kmsprite-media)

# This test has a clock that stands still.
$(BUILD)/tests/test_media_faults: UNIT_LDFLAGS += -Wl,--wrap=monotonic_ns
