#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "input/device.h"

static const char *const kind_names[] = {
    [DEVICE_OTHER] = "other",
    [DEVICE_POWER_BUTTON] = "other",
    [DEVICE_KNOB] = "knob",
    [DEVICE_BUTTONS] = "buttons",
    [DEVICE_MOUSE] = "mouse",
    [DEVICE_TABLET] = "tablet",
    [DEVICE_TOUCH_SCREEN] = "touch screen",
    [DEVICE_GAMEPAD] = "gamepad",
    [DEVICE_KEYPAD] = "keypad",
    [DEVICE_KEYBOARD] = "keyboard",
};

static int is_node(const struct dirent *entry)
{
    return device_is_node_name(entry->d_name);
}

static const char *note_for(const struct device *device)
{
    if (device_is_cec(device->evdev))
        return "a television's remote control; it needs --cec";
    if (device->kind == DEVICE_POWER_BUTTON)
        return "a power button, left to the system; a gpio-key needs another keycode";
    return NULL;
}

static struct input_device_info read_info(const char *name)
{
    struct input_device_info info = {.kind = kind_names[DEVICE_OTHER]};
    snprintf(info.path, sizeof info.path, INPUT_DIRECTORY "/%.32s", name);
    struct device device;
    int result = device_init(&device, info.path);
    if (result < 0) {
        device_open_error(info.path, result, &info.obstacle);
        return info;
    }
    snprintf(info.name, sizeof info.name, "%s", libevdev_get_name(device.evdev));
    text_clean(info.name);
    info.kind = kind_names[device.kind];
    info.note = note_for(&device);
    device_finish(&device);
    return info;
}

bool input_list_devices(input_device_list *devices, struct error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(INPUT_DIRECTORY, &entries, is_node, versionsort);
    bool ok = count >= 0 || errno != ENOMEM;
    for (int i = 0; i < count; i++) {
        ok = ok && array_push(devices, read_info(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return ok || fail_memory(error);
}
