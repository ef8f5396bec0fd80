#include "player/keymap.h"

#include <linux/input-event-codes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/monotonic.h"
#include "input/us_layout.h"
#include "player/typing.h"
#include "scene/actions.h"

#define TYPING_TIMEOUT_NS (10 * NS_PER_SECOND)

/* Barcode scanners and card readers type as keyboards do, but with less than this between keys. */
#define FASTEST_TYPING_NS (30 * NS_PER_MS)

/* A keypad's 000 key sends three zeros at once, of which the last two are fast. */
#define MAX_FAST_KEYS 2

/* BTN_TOP2, BTN_PINKIE, BTN_BASE3 and BTN_BASE4 are L, R, Select and Start on SNES-style pads. */
static const struct default_binding {
    uint16_t codes[8];
    const char *action;
    const char *action_if_paused; /* or NULL for the same */
    bool needs_ctrl, not_in_kiosk;
} default_bindings[] = {
    {{KEY_KPPLUS, KEY_EQUAL, KEY_UP, BTN_DPAD_UP, KEY_KNOB_UP}, .action = "add"},
    {{KEY_KPMINUS, KEY_MINUS, KEY_DOWN, BTN_DPAD_DOWN, KEY_KNOB_DOWN}, .action = "remove"},
    {{KEY_KPASTERISK, KEY_PAGEUP, KEY_RIGHT, BTN_TR, BTN_PINKIE}, .action = "double"},
    {{KEY_KPSLASH, KEY_PAGEDOWN, KEY_LEFT, BTN_TL, BTN_TOP2}, .action = "halve"},
    {{KEY_KPENTER, KEY_ENTER, KEY_OK, KEY_SPACE, BTN_START, BTN_BASE4},
     "pause",
     "resume",
     .not_in_kiosk = true},
    {{KEY_KPDOT, KEY_KPCOMMA, KEY_H}, .action = "hud"},
    {{KEY_ESC, KEY_Q, BTN_SELECT, BTN_BASE3}, "quit", .not_in_kiosk = true},
    {{KEY_C}, "quit", .needs_ctrl = true, .not_in_kiosk = true},
};

static const uint16_t digit_codes[10][3] = {
    {KEY_KP0, KEY_0, KEY_NUMERIC_0}, {KEY_KP1, KEY_1, KEY_NUMERIC_1},
    {KEY_KP2, KEY_2, KEY_NUMERIC_2}, {KEY_KP3, KEY_3, KEY_NUMERIC_3},
    {KEY_KP4, KEY_4, KEY_NUMERIC_4}, {KEY_KP5, KEY_5, KEY_NUMERIC_5},
    {KEY_KP6, KEY_6, KEY_NUMERIC_6}, {KEY_KP7, KEY_7, KEY_NUMERIC_7},
    {KEY_KP8, KEY_8, KEY_NUMERIC_8}, {KEY_KP9, KEY_9, KEY_NUMERIC_9},
};

static const struct default_binding *find_default(struct key_press press)
{
    for (size_t i = 0; i < COUNT_OF(default_bindings); i++) {
        const struct default_binding *binding = &default_bindings[i];
        for (size_t k = 0; k < COUNT_OF(binding->codes) && binding->codes[k]; k++)
            if (binding->codes[k] == press.code && (press.ctrl || !binding->needs_ctrl))
                return binding;
    }
    return NULL;
}

/* -1 if the key is not a digit. */
static int digit_of(int code)
{
    for (int digit = 0; digit < 10; digit++)
        for (size_t k = 0; k < COUNT_OF(digit_codes[digit]); k++)
            if (digit_codes[digit][k] == code)
                return digit;
    return -1;
}

/* Digits, letters, punctuation and the space bar. */
static bool is_character(int code)
{
    return digit_of(code) >= 0 || code == KEY_MINUS || code == KEY_EQUAL || code == KEY_SPACE ||
           (code >= KEY_Q && code <= KEY_RIGHTBRACE) || (code >= KEY_A && code <= KEY_GRAVE) ||
           (code >= KEY_BACKSLASH && code <= KEY_SLASH);
}

/* Counts the press in `fast_keys` if it follows a character faster than a person types. */
static void measure_speed(struct keymap *keymap, struct key_press press)
{
    int64_t gap_ns = press.time_ns - keymap->character_at_ns;
    bool is_fast = keymap->character_at_ns && gap_ns >= 0 && gap_ns < FASTEST_TYPING_NS;
    if (is_character(press.code) || find_default(press))
        keymap->fast_keys = is_fast && !press.repeat ? keymap->fast_keys + 1 : 0;
    if (is_character(press.code) && !press.repeat)
        keymap->character_at_ns = press.time_ns;
}

void keymap_clear_typed(struct keymap *keymap)
{
    keymap->typed[0] = '\0';
    keymap->discards_count = false;
}

const char *keymap_typed(struct keymap *keymap, int64_t now_ns)
{
    if (now_ns - keymap->typed_at_ns > TYPING_TIMEOUT_NS)
        keymap_clear_typed(keymap);
    return keymap->discards_count ? "" : keymap->typed;
}

/* Handles a digit or Backspace. False for any other key. */
static bool edit_count(struct keymap *keymap, int code, int64_t now_ns)
{
    size_t length = strlen(keymap_typed(keymap, now_ns));
    int digit = digit_of(code);
    if (digit < 0 && code != KEY_BACKSPACE)
        return false;
    if (digit < 0 && length > 0)
        keymap->typed[length - 1] = '\0';
    else if (digit < 0)
        keymap_clear_typed(keymap);
    else if (length == MAX_TYPED_DIGITS || keymap->fast_keys > MAX_FAST_KEYS)
        keymap->discards_count = true;
    else
        snprintf(keymap->typed + length, 2, "%c", '0' + digit);
    keymap->typed_at_ns = now_ns;
    return true;
}

/* An action that the scene cannot take, such as `add` with no group, gives an empty list. */
static struct action_list parse_default(struct keymap *keymap, struct scene *scene,
                                        const char *text)
{
    struct error ignored;
    bool parsed = action_parse(scene, text, FROM_CALLER, &keymap->action, &ignored);
    return (struct action_list){&keymap->action, parsed};
}

static struct action_list enter_count(struct keymap *keymap, struct scene *scene)
{
    struct action_list actions = parse_default(keymap, scene, "count 0");
    keymap->action.amount = strtol(keymap->typed, NULL, 10);
    return actions;
}

static struct action_list press_default(struct keymap *keymap, const struct playback *playback,
                                        struct key_press press, int64_t now_ns)
{
    struct scene *scene = playback_scene(playback);
    struct action_list actions = {0};
    const struct default_binding *binding = find_default(press);
    if ((scene->first_group >= 0 && !press.repeat && edit_count(keymap, press.code, now_ns)) ||
        !binding)
        return actions;

    bool is_scanned = keymap->fast_keys > 0 && !press.ctrl;
    if (key_is_enter(press.code) && (keymap->typed[0] || keymap->discards_count)) {
        if (!is_scanned && !keymap->discards_count)
            actions = enter_count(keymap, scene);
    } else if (!is_scanned && !(keymap->kiosk && binding->not_in_kiosk)) {
        bool paused = binding->action_if_paused && world_stats(playback_world(playback)).paused;
        actions =
            parse_default(keymap, scene, paused ? binding->action_if_paused : binding->action);
    }
    /* The rest of a scanned code, such as the digits after its dash, is not a count either. */
    keymap_clear_typed(keymap);
    keymap->discards_count = is_scanned && !key_is_enter(press.code);
    keymap->typed_at_ns = now_ns;
    return actions;
}

static struct action_list actions_for(struct keymap *keymap, const struct playback *playback,
                                      struct key_press press, int64_t now_ns)
{
    const struct scene *scene = playback_scene(playback);
    /* Ctrl+C overrides the scene's keys, since a grabbed keyboard has no other way to interrupt. */
    if (press.ctrl && press.code == KEY_C)
        return press_default(keymap, playback, press, now_ns);
    for (size_t i = 0; i < scene->binding_count; i++)
        if (scene->bindings[i].code == press.code)
            return scene->bindings[i].actions;
    if (!scene->settings.default_keys || typing_takes_key(scene, press))
        return (struct action_list){0};
    return press_default(keymap, playback, press, now_ns);
}

struct action_list keymap_press(struct keymap *keymap, const struct playback *playback,
                                struct key_press press, int64_t now_ns)
{
    measure_speed(keymap, press);
    struct action_list actions = actions_for(keymap, playback, press, now_ns);
    for (size_t i = 0; press.repeat && i < actions.count; i++)
        if (!(actions.items[i].type->flags & ACTION_REPEATS))
            return (struct action_list){0};
    return actions;
}

int keymap_console_for(const struct keymap *keymap, struct key_press press)
{
    if (keymap->kiosk || !press.ctrl || !press.alt || press.repeat)
        return 0;
    if (press.code >= KEY_F1 && press.code <= KEY_F10)
        return press.code - KEY_F1 + 1;
    return press.code == KEY_F11 ? 11 : press.code == KEY_F12 ? 12 : 0;
}
