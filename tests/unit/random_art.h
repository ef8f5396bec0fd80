/* Seeded pictures for the renderer's tests. */
#pragma once

#include "base/picture.h"
#include "base/random.h"

enum art {
    ART_OPAQUE,
    ART_KEYED,       /* opaque, with clear holes */
    ART_SOFT,        /* every alpha, and much of both ends */
    ART_TRANSLUCENT, /* never opaque */
    ART_KINDS,
};

/* Noisy pixels; free(bitmap.pixels) releases it. */
struct bitmap random_bitmap(struct random *random, struct size size, enum art art);
struct picture *random_picture(struct random *random, struct size size, enum art art);
