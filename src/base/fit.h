/* How a scene meets a screen of another size. */
#pragma once

#include "base/rect.h"

enum fit {
    FIT_CONTAIN,
    FIT_COVER,
    FIT_STRETCH,
    FIT_INTEGER, /* as FIT_CONTAIN if the scene is the larger */
    FIT_CENTER,
};

enum filter {
    FILTER_SMOOTH,
    FILTER_NEAREST,
};

/* Where the whole scene lies on the screen. It is centred, never empty, and may overhang. */
struct rect fit_place(enum fit fit, struct size scene, struct size screen);
