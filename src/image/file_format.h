/* Detects a file's format from its first bytes. */
#pragma once

#include "base/file.h"

enum file_format {
    FILE_UNKNOWN,
    FILE_UNSUPPORTED, /* a known picture or video format that has no decoder here */
    FILE_PNG,
    FILE_JPEG,
    FILE_GIF,
    FILE_BMP,
    FILE_JSON,
    FILE_DXG,
};

enum file_format file_format_of(struct bytes start);

/* Sets an error that names the unsupported format and says what to do. Returns false. */
bool file_format_fail(struct bytes start, struct error *error);

struct bytes without_byte_order_mark(struct bytes text);
