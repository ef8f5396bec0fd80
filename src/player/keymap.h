/* Key presses to actions. */
#pragma once

#include "input/input.h"
#include "scene/scene.h"

#define MAX_TYPED_DIGITS 7

/* All zeros is the start. */
struct keymap {
    char typed[MAX_TYPED_DIGITS + 1]; /* a count that awaits its Enter */
    int64_t typed_at_ns;
    struct action action;
};

/* What a press does, which may be nothing. The list lasts until the next call. */
struct action_list keymap_press(struct keymap *keymap, const struct scene *scene, bool kiosk,
                                struct key_press press, int64_t now_ns);

/* The console that Ctrl+Alt+Fn asks for, or 0. */
int keymap_console_for(struct key_press press);

/* The digits typed so far. Ones that were left for some seconds are forgotten. */
const char *keymap_typed(struct keymap *keymap, int64_t now_ns);
