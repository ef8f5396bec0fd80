/* Makes frames from a sheet's JSON or XML and the pictures that it names. */
#pragma once

#include "image/sheet.h"

/* Reads either format. Call sheet_finish() even on failure. */
bool sheet_read(struct sheet *sheet, struct bytes file, const char *path,
                const struct frame_builder *builder);

/* Loads each page's picture in turn, and cuts its frames. */
bool sheet_load_frames(const struct sheet *sheet, struct frame_builder *builder);

/* Cuts `count` frames from one picture, starting with frame number `first`. */
bool sheet_cut_frames(const struct sheet *sheet, size_t first, size_t count,
                      const struct bitmap *picture, const struct frame_builder *builder);
