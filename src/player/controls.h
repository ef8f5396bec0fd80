/* Key presses to actions. */
#pragma once

#include "input/input.h"
#include "scene/scene.h"

#define MAX_TYPED_DIGITS 7

/* All zeros is the start. */
struct controls {
    char typed[MAX_TYPED_DIGITS + 1]; /* a count that awaits its Enter */
    int64_t typed_at_ns;
    struct action action;
};

/* What a press does, which may be nothing. The list lasts until the next call. */
struct action_list controls_press(struct controls *controls, const struct scene *scene, bool kiosk,
                                  struct key_press press, int64_t now_ns);

/* The console that Ctrl+Alt+Fn asks for, or 0. */
int controls_console_for(struct key_press press);

/* The digits typed so far. Ones that were left for some seconds are forgotten. */
const char *controls_typed(struct controls *controls, int64_t now_ns);
