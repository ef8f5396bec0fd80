/* Decodes the cells of a Tiled layer: CSV or base64, with or without compression. */
#pragma once

#include "image/map/element.h"

/* Fills exactly `count` numbers from `text`. `format` has the encoding and the compression. */
bool cells_decode(const struct element *format, const char *text, uint32_t *numbers, size_t count,
                  struct budget *budget, struct error *error);
