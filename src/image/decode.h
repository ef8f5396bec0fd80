/* Decodes a picture file of any supported format, which is detected from its content. */
#pragma once

#include "base/file.h"
#include "image/budget.h"

/* Reads the size that bitmap_decode() will give, from the file's header. */
bool bitmap_measure(struct bytes file, struct size *size, struct error *error);

/* Decodes a picture, or an animation's first frame. On failure there is nothing to finish. */
bool bitmap_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                   struct error *error);

/* Reads a file and decodes it. Errors name the file. */
bool bitmap_load(const char *path, struct bitmap *bitmap, struct budget *budget,
                 struct error *error);

/* Makes every pixel of this colour clear, whatever its alpha. Fails only if cancelled. */
bool bitmap_apply_key(struct bitmap *bitmap, color key, struct budget *budget, struct error *error);
