/* Reads the JSON that Aseprite and TexturePacker write for a sprite sheet. */
#pragma once

#include "image/sheet.h"

/*
 * Parses the contents of the file at `path`. With `whole_pack`, the frames of the other sheets of
 * its multi-pack follow. Without it, animations that need those sheets are left out.
 */
bool sheet_read_json(struct sheet *sheet, struct bytes file, const char *path, bool whole_pack);
