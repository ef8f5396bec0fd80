/* Draws a text as a QR code. */
#pragma once

#include "base/picture.h"
#include "image/budget.h"

struct qr_style {
    struct size size;
    color color, background;
};

/* Fails if this build has no QR codes, or if `size` is too small for even the shortest text. */
bool qr_code_check(struct size size, struct error *error);

/*
 * Fills the style's size with its background, and centres in it the largest code of whole-pixel
 * modules that leaves room for the quiet zone. The text is UTF-8. Returns NULL on failure.
 */
struct picture *qr_code_draw(const char *text, const struct qr_style *style, struct budget *budget,
                             struct error *error);
