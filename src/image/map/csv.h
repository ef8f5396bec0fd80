/* Reads a map from rows of numbers, typed by hand or saved by a spreadsheet or by Tiled. */
#pragma once

#include "image/frame_set.h"
#include "image/map/map_arena.h"
#include "image/map/map_builder.h"

bool csv_read(struct map_builder *builder, struct map_arena *arena, const char *path,
              const struct frame_set *tiles);
