/* What kind of picture a file is, by how it starts. */
#pragma once

#include "base/file.h"

enum format {
    FORMAT_UNKNOWN,
    FORMAT_FOREIGN, /* a picture or a film of a kind that is not read */
    FORMAT_PNG,
    FORMAT_JPEG,
    FORMAT_GIF,
    FORMAT_BMP,
    FORMAT_JSON,
};

enum format format_of(struct bytes start);

/* For a file that no decoder reads: says what it is, and the cure. Always false. */
bool format_refuse(struct bytes start, struct error *error);

struct bytes without_byte_order_mark(struct bytes text);
