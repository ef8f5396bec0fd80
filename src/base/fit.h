/* How a scene is scaled to a screen of another size. */
#pragma once

#include "base/rect.h"

enum fit {
    FIT_CONTAIN,
    FIT_COVER,
    FIT_STRETCH,
    FIT_INTEGER, /* a whole factor; as FIT_CONTAIN if the scene is larger */
    FIT_CENTER,
};

enum filter {
    FILTER_SMOOTH,
    FILTER_NEAREST,
};

/*
 * Returns the scene's rectangle on the screen: centred, never empty, and possibly larger than it.
 */
struct rect fit_place(enum fit fit, struct size scene, struct size screen);
