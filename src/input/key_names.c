#include <ctype.h>
#include <libevdev/libevdev.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "input/input.h"

_Static_assert(KEY_KNOB_UP >= KEY_CNT, "the knob's codes must follow evdev's");

/* Returns a name such as "KEY_KP1" or "BTN_SOUTH", or NULL. */
static const char *name_of(int code)
{
    if (code == KEY_KNOB_UP || code == KEY_KNOB_DOWN)
        return code == KEY_KNOB_UP ? "KEY_KNOB_UP" : "KEY_KNOB_DOWN";
    return code == KEY_MAX ? NULL : libevdev_event_code_get_name(EV_KEY, code);
}

/* Returns the code for a name in that form, or -1. */
static int code_of(const char *name)
{
    for (int code = KEY_KNOB_UP; code <= KEY_KNOB_DOWN; code++) {
        if (strcmp(name, name_of(code)) == 0)
            return code;
    }
    return libevdev_event_code_from_name(EV_KEY, name);
}

static const char *without_prefix(const char *name)
{
    return strncmp(name, "KEY_", 4) == 0 ? name + 4 : name;
}

/* Spells out a sign at the end of a name in capitals: KP+ becomes KPPLUS. */
static void spell_last_sign(char *name, size_t size)
{
    static const char signs[] = "+-*/.,=";
    static const char *const words[] = {"PLUS", "MINUS", "ASTERISK", "SLASH",
                                        "DOT",  "COMMA", "EQUAL"};
    size_t last = strlen(name) - 1;
    const char *sign = strchr(signs, name[last]);
    if (sign)
        snprintf(name + last, size - last, "%s", words[sign - signs]);
}

bool input_find_key(const char *name, int *code, struct error *error)
{
    char full[64];
    snprintf(full, sizeof full, "KEY_%s", name);
    for (char *at = full; *at; at++)
        *at = toupper((unsigned char)*at);
    const char *typed = full + 4;
    *code = code_of(full);
    if (*code < 0)
        *code = code_of(typed);
    if (*code > KEY_RESERVED && *code != KEY_MAX)
        return true;

    spell_last_sign(full, sizeof full);
    struct suggestion suggestion = {.typed = without_prefix(typed)};
    int nearest_code = KEY_RESERVED;
    for (int other = KEY_RESERVED + 1; other < KEY_CODE_COUNT; other++) {
        if (!name_of(other))
            continue;
        const char *word = without_prefix(name_of(other));
        suggestion_offer(&suggestion, word);
        if (suggestion.best == word)
            nearest_code = other;
    }
    char nearest[KEY_NAME_BYTES];
    if (suggestion.best && input_name_key(nearest_code, nearest))
        suggestion.best = nearest;
    return fail_input(
        error, "there is no key \"%.60s\"; %s", name,
        suggestion_advice(&suggestion, "use an evdev name such as kp1, f5, space or BTN_SOUTH"));
}

bool input_name_key(int code, char name[KEY_NAME_BYTES])
{
    const char *full = name_of(code);
    if (!full)
        return false;
    snprintf(name, KEY_NAME_BYTES, "%s", without_prefix(full));
    for (char *at = name; without_prefix(full) != full && *at; at++)
        *at = tolower((unsigned char)*at);
    return true;
}
