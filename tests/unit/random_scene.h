/* Seeded scene texts for scene_fixture.h. */
#pragma once

#include "base/array.h"
#include "base/random.h"

/* One of the strings, at random. */
#define PICK(random, ...)                                                                          \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[random_between(random, 0, COUNT_OF(((const char *[]){__VA_ARGS__})) - 1)]

#define RANDOM_SCENE_SIZE ((struct size){160, 96})

/*
 * Every kind of layer, in nested containers, with transforms, tweens, and timers that hide, move
 * and burst. No speed is in px/frame. The caller frees the text.
 */
char *random_layer_scene(uint64_t seed);
