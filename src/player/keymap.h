/* Maps key presses to actions: by the scene's [keys], or else by the default keys. */
#pragma once

#include "input/input.h"
#include "player/playback.h"

#define MAX_TYPED_DIGITS 7

/* Set `kiosk`, and zero the rest. */
struct keymap {
    bool kiosk; /* no default key quits or pauses */

    char typed[MAX_TYPED_DIGITS + 1]; /* the digits of a count, until Enter */
    bool discards_count;              /* it is too long, or was not typed by a person */
    int64_t typed_at_ns;

    int64_t character_at_ns; /* the event time of the last character key, or 0 */
    int fast_keys;           /* keys in a row that came faster than a person types */

    struct action action; /* of the last default key */
};

/* The actions of a press, which may be none. The list is valid until the next call. */
struct action_list keymap_press(struct keymap *keymap, const struct playback *playback,
                                struct key_press press, int64_t now_ns);

/* The digits typed so far. They are forgotten 10 s after the last one. */
const char *keymap_typed(struct keymap *keymap, int64_t now_ns);
void keymap_clear_typed(struct keymap *keymap);

/* The console that Ctrl+Alt+Fn asks for, or 0. */
int keymap_console_for(const struct keymap *keymap, struct key_press press);
