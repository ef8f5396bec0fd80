#include <ctype.h>
#include <libevdev/libevdev.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "input/input.h"

static const char *without_prefix(const char *name)
{
    return strncmp(name, "KEY_", 4) == 0 ? name + 4 : name;
}

bool input_find_key(const char *name, int *code, struct error *error)
{
    char full[64];
    snprintf(full, sizeof full, "KEY_%s", name);
    for (char *at = full; *at; at++)
        *at = toupper((unsigned char)*at);
    const char *typed = full + 4;
    *code = libevdev_event_code_from_name(EV_KEY, full);
    if (*code < 0)
        *code = libevdev_event_code_from_name(EV_KEY, typed);
    if (*code > KEY_RESERVED && *code < KEY_MAX)
        return true;

    struct suggestion suggestion = {.typed = without_prefix(typed)};
    for (int other = KEY_RESERVED + 1; other < KEY_MAX; other++)
        if (libevdev_event_code_get_name(EV_KEY, other))
            suggestion_offer(&suggestion,
                             without_prefix(libevdev_event_code_get_name(EV_KEY, other)));
    return fail_input(
        error, "there is no key \"%.60s\"; %s", name,
        suggestion_advice(&suggestion, "use an evdev name such as kp1, f5, space or BTN_SOUTH"));
}

bool input_name_key(int code, char name[KEY_NAME_BYTES])
{
    const char *full = libevdev_event_code_get_name(EV_KEY, code);
    if (!full)
        return false;
    snprintf(name, KEY_NAME_BYTES, "%s", without_prefix(full));
    for (char *at = name; without_prefix(full) != full && *at; at++)
        *at = tolower((unsigned char)*at);
    return true;
}
