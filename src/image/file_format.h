/* What kind of picture a file is, by how it starts. */
#pragma once

#include "base/file.h"

enum file_format {
    FILE_UNKNOWN,
    FILE_UNSUPPORTED, /* a picture or a film of a kind that is not read */
    FILE_PNG,
    FILE_JPEG,
    FILE_GIF,
    FILE_BMP,
    FILE_JSON,
};

enum file_format file_format_of(struct bytes start);

/* For a file that no decoder reads: says what it is, and the cure. Always false. */
bool file_format_fail(struct bytes start, struct error *error);

struct bytes without_byte_order_mark(struct bytes text);
