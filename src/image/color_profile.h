/* Converts colours from a file's ICC profile to sRGB, with Little CMS. */
#pragma once

#include "base/file.h"
#include "image/budget.h"

/* What a decoded bitmap's pixels hold. */
enum color_model {
    COLOR_MODEL_RGB,
    COLOR_MODEL_GREY, /* colours whose red, green and blue are equal */
    COLOR_MODEL_CMYK, /* amounts of ink, with cyan in the lowest byte and black in the highest */
};

struct color_transform;

/* False in a build without Little CMS, where no profile gives a transform. */
bool color_profiles_are_supported(void);

/*
 * Sets *transform to NULL if the profile is sRGB, is damaged, or is not for this colour model.
 * Fails only for lack of memory.
 */
bool color_transform_create(struct bytes profile, enum color_model model,
                            struct color_transform **transform, struct budget *budget,
                            struct error *error);
void color_transform_destroy(struct color_transform *transform, struct budget *budget);

/* Converts pixels in place. Alpha is kept, and inks become opaque colours. */
void color_transform_pixels(const struct color_transform *transform, color *pixels, int count);
