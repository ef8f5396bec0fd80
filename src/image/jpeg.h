/* Decodes JPEG with libjpeg-turbo or IJG's libjpeg, and rotates it as its EXIF data says. */
#pragma once

#include "base/file.h"
#include "image/budget.h"

/* Reads the size after rotation, from the header. */
bool jpeg_measure(struct bytes file, struct size *size, struct error *error);

/* The largest of 1, 2, 4 and 8 by which `size` can be divided and still be at least `min_size`. */
int jpeg_reduction(struct size size, struct size min_size);

/* The size that jpeg_decode() gives with this reduction. */
static inline struct size jpeg_reduced_size(struct size size, int reduction)
{
    return (struct size){(size.width + reduction - 1) / reduction,
                         (size.height + reduction - 1) / reduction};
}

/* Decodes at 1 / `reduction` of the size. On failure there is nothing to finish. */
bool jpeg_decode(struct bytes file, int reduction, struct bitmap *bitmap, struct budget *budget,
                 struct error *error);
