/* Reads and writes PNG with libpng's classic interface. The simplified one would apply gamma. */
#pragma once

#include <stdio.h>

#include "base/file.h"
#include "base/surface.h"
#include "image/budget.h"

/* Reads the size from the header. */
bool png_measure(struct bytes file, struct size *size, struct error *error);

/* On failure there is nothing to finish. */
bool png_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                struct error *error);

/* Writes a frame, which must be in ordinary memory. On failure errno gives the cause. */
bool png_encode(const struct surface *frame, FILE *stream);
