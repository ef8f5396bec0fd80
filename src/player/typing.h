/* Passes keys to the first [input] of a scene. */
#pragma once

#include "input/input.h"
#include "player/playback.h"

/*
 * Whether the scene's input takes this key, which then has no default action. It takes each key
 * that types, with Enter and Backspace, except Ctrl+C and those in [keys].
 */
bool typing_takes_key(const struct scene *scene, struct key_press press);

/* Call this for every press, between world_begin_actions() and world_end_actions(). False if memory
 * ran out. */
bool typing_press(struct playback *playback, struct key_press press);
