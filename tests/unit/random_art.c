#include "random_art.h"

#include <stdlib.h>

#include "unit.h"

static uint32_t random_alpha(struct random *random, enum art art)
{
    static const int ranges[ART_KINDS][2] = {
        [ART_OPAQUE] = {255, 255},
        [ART_KEYED] = {-1, 2},
        [ART_SOFT] = {-150, 600},
        [ART_TRANSLUCENT] = {-20, 254},
    };
    int64_t level = random_between(random, ranges[art][0], ranges[art][1]);
    return clamp64(art == ART_KEYED ? level * 255 : level, 0, 255);
}

struct bitmap random_bitmap(struct random *random, struct size size, enum art art)
{
    size_t count = (size_t)size.width * size.height;
    struct bitmap bitmap = {size.width, size.height, calloc(count + 1, sizeof(color))};
    assert_non_null(bitmap.pixels);
    /* Runs of one alpha, so that whole blocks come out clear or opaque as well. */
    int run = random_between(random, 0, 1) ? 1 : 40;
    uint32_t alpha = random_alpha(random, art);
    for (size_t i = 0; i < count; i++) {
        if (random_between(random, 1, run) == 1)
            alpha = random_alpha(random, art);
        bitmap.pixels[i] = alpha << 24 | (random_next(random) & 0xffffff);
    }
    return bitmap;
}

struct picture *random_picture(struct random *random, struct size size, enum art art)
{
    struct bitmap bitmap = random_bitmap(random, size, art);
    struct picture *picture = picture_create(&bitmap, rect_of_size(size), (struct point){0, 0});
    assert_non_null(picture);
    free(bitmap.pixels);
    return picture;
}
