/* Decodes Windows and OS/2 BMP files. */
#pragma once

#include "base/file.h"
#include "image/budget.h"

/* Reads the size from the header. */
bool bmp_measure(struct bytes file, struct size *size, struct error *error);

/* Pixels that run-length codes skip are clear. On failure there is nothing to finish. */
bool bmp_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                struct error *error);
