/* Reads the JSON that Aseprite and TexturePacker write for a sprite sheet. */
#pragma once

#include "image/frame_builder.h"

struct sheet {
    char picture_path[PATH_MAX];
    ARRAY(struct frame_region) regions; /* in the file's order; at least one */
    struct size largest;
};

/*
 * Parses the contents of the file at `path`, and adds its tags and animations to the frame set as
 * sequences. Call sheet_finish() even on failure.
 */
bool sheet_read(struct sheet *sheet, struct bytes file, const char *path,
                struct frame_set *frame_set, struct budget *budget, struct error *error);
void sheet_finish(struct sheet *sheet);

/* Fails unless every frame lies inside the picture. */
bool sheet_check_fit(const struct sheet *sheet, const struct bitmap *picture, struct error *error);
