/* Detects a file's format from its first bytes. */
#pragma once

#include "image/codec.h"

enum file_format {
    FILE_PICTURE, /* a known picture or video format, with or without a codec */
    FILE_UNKNOWN,
    FILE_JSON,
    FILE_XML_SHEET,
    FILE_DXG,
};

enum file_format file_format_of(struct bytes start);

/* Returns NULL unless the file is a picture in a format that is read. */
const struct codec *file_format_codec(struct bytes start);

/* Sets an error that names the unsupported format and says what to do. Returns false. */
bool file_format_fail(struct bytes start, struct error *error);

struct bytes without_byte_order_mark(struct bytes text);
