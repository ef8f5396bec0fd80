/*
 * With --sync, a player that joins runs the events of the past in an instant. What those ask of
 * the screen is collected here, so that only the last request reaches it.
 */
#pragma once

#include "input/input.h"
#include "player/brightness.h"

/* All zeros is no request. */
struct past_settings {
    bool has_blank, blank;
    bool has_brightness;
    fixed brightness;
};

/* Carries out the requests and forgets them. `input` may be NULL. */
void past_settings_apply(struct past_settings *past, struct output *output, struct input *input,
                         struct brightness *brightness);
