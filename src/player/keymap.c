#include "player/keymap.h"

#include <linux/input-event-codes.h>
#include <stdlib.h>
#include <string.h>

#include "base/monotonic.h"

#define TYPING_TIMEOUT_NS (10 * NS_PER_SECOND)

static const struct default_binding {
    uint16_t codes[4];
    enum action_kind kind;
    int amount;
    bool repeats, needs_ctrl;
} default_bindings[] = {
    {{KEY_KPPLUS, KEY_EQUAL, BTN_DPAD_UP}, ACTION_ADD, .amount = 1, .repeats = true},
    {{KEY_KPMINUS, KEY_MINUS, BTN_DPAD_DOWN}, ACTION_REMOVE, .amount = 1, .repeats = true},
    {{KEY_KPASTERISK, KEY_PAGEUP, BTN_TR}, .kind = ACTION_DOUBLE},
    {{KEY_KPSLASH, KEY_PAGEDOWN, BTN_TL}, .kind = ACTION_HALVE},
    {{KEY_KPENTER, KEY_ENTER, KEY_SPACE, BTN_START}, .kind = ACTION_PAUSE_OR_RESUME},
    {{KEY_KPDOT, KEY_KPCOMMA, KEY_H}, ACTION_HUD, .amount = HUD_NEXT},
    {{KEY_ESC, KEY_Q, BTN_SELECT}, .kind = ACTION_QUIT},
    {{KEY_C}, ACTION_QUIT, .needs_ctrl = true},
};

static const uint16_t digit_codes[10][2] = {
    {KEY_KP0, KEY_0}, {KEY_KP1, KEY_1}, {KEY_KP2, KEY_2}, {KEY_KP3, KEY_3}, {KEY_KP4, KEY_4},
    {KEY_KP5, KEY_5}, {KEY_KP6, KEY_6}, {KEY_KP7, KEY_7}, {KEY_KP8, KEY_8}, {KEY_KP9, KEY_9},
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

const char *keymap_typed(struct keymap *keymap, int64_t now_ns)
{
    if (now_ns - keymap->typed_at_ns > TYPING_TIMEOUT_NS)
        keymap->typed[0] = '\0';
    return keymap->typed;
}

/* False if the key has nothing to do with typing a count. */
static bool type(struct keymap *keymap, int code, int64_t now_ns)
{
    size_t length = strlen(keymap_typed(keymap, now_ns));
    int digit = 0;
    while (digit < 10 && digit_codes[digit][0] != code && digit_codes[digit][1] != code)
        digit++;
    if (digit == 10 && code != KEY_BACKSPACE)
        return false;
    if (digit < 10 && length < MAX_TYPED_DIGITS)
        keymap->typed[length++] = '0' + digit;
    else if (digit == 10 && length > 0)
        length--;
    keymap->typed[length] = '\0';
    keymap->typed_at_ns = now_ns;
    return true;
}

static struct action_list press_default(struct keymap *keymap, const struct scene *scene,
                                        bool kiosk, struct key_press press, int64_t now_ns)
{
    const struct action_list nothing = {0};
    const struct default_binding *binding = find_default(press);
    bool has_group = scene->first_group >= 0;
    if (press.repeat && !(binding && binding->repeats))
        return nothing;
    if ((has_group && type(keymap, press.code, now_ns)) || !binding)
        return nothing;

    struct action *action = &keymap->action;
    *action = (struct action){.kind = binding->kind, .amount = binding->amount};
    if (keymap->typed[0] && (press.code == KEY_KPENTER || press.code == KEY_ENTER))
        *action = (struct action){.kind = ACTION_COUNT, .amount = strtol(keymap->typed, NULL, 10)};
    keymap->typed[0] = '\0';
    if (kiosk && (action->kind == ACTION_QUIT || action->kind == ACTION_PAUSE_OR_RESUME))
        return nothing;
    if (!action_counts_sprites(action->kind))
        return (struct action_list){action, 1};
    action->target = scene->first_group;
    return has_group ? (struct action_list){action, 1} : nothing;
}

/* Holding a key goes on adding or removing sprites, but does nothing else twice. */
static bool bears_repeating(struct action_list actions)
{
    for (size_t i = 0; i < actions.count; i++)
        if (actions.items[i].kind != ACTION_ADD && actions.items[i].kind != ACTION_REMOVE)
            return false;
    return true;
}

int keymap_console_for(struct key_press press)
{
    if (!press.ctrl || !press.alt || press.repeat)
        return 0;
    if (press.code >= KEY_F1 && press.code <= KEY_F10)
        return press.code - KEY_F1 + 1;
    return press.code == KEY_F11 ? 11 : press.code == KEY_F12 ? 12 : 0;
}

struct action_list keymap_press(struct keymap *keymap, const struct scene *scene, bool kiosk,
                                struct key_press press, int64_t now_ns)
{
    const struct action_list nothing = {0};
    /* Ctrl+C goes over the scene's keys, as a grabbed keyboard has no other way to interrupt. */
    if (press.ctrl && press.code == KEY_C)
        return press_default(keymap, scene, kiosk, press, now_ns);
    for (size_t i = 0; i < scene->binding_count; i++) {
        const struct binding *binding = &scene->bindings[i];
        if (binding->code == press.code)
            return !press.repeat || bears_repeating(binding->actions) ? binding->actions : nothing;
    }
    return scene->settings.default_keys ? press_default(keymap, scene, kiosk, press, now_ns)
                                        : nothing;
}
