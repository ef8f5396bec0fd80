/* Windows and OS/2 bitmaps. */
#pragma once

#include "base/file.h"
#include "image/budget.h"

/* Pixels that run-length codes skip are clear. On failure there is nothing to finish. */
bool bmp_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                struct error *error);
