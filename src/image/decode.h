/* From a file in any picture format, known by its content, to a bitmap. */
#pragma once

#include "base/file.h"
#include "image/budget.h"

/* Reads the size that bitmap_decode() will give, from the file's header. */
bool bitmap_measure(struct bytes file, struct size *size, struct error *error);

/* Of an animation, the first frame. On failure there is nothing to finish. */
bool bitmap_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                   struct error *error);

/* The same from a path. Errors name the file. */
bool bitmap_load(const char *path, struct bitmap *bitmap, struct budget *budget,
                 struct error *error);

/* Makes every pixel of this colour clear. Alpha is not compared. */
bool bitmap_apply_key(struct bitmap *bitmap, color key, struct budget *budget, struct error *error);
