/* JPEG, through libjpeg-turbo, set upright as its EXIF data says. */
#pragma once

#include "base/file.h"
#include "image/budget.h"

/* The upright size, from the header alone. */
bool jpeg_measure(struct bytes file, struct size *size, struct error *error);

/*
 * Unless `enough` is empty, the bitmap is a half, a quarter or an eighth of the picture's size if
 * that is still as large as `enough`. On failure there is nothing to finish.
 */
bool jpeg_decode(struct bytes file, struct size min_size, struct bitmap *bitmap,
                 struct budget *budget, struct error *error);
