/* Maps as rows of numbers, typed or saved by a spreadsheet or by Tiled. */
#pragma once

#include "image/frame_set.h"
#include "image/map/bake.h"
#include "image/map/scratch.h"

bool csv_read(struct baker *baker, struct scratch *scratch, const char *path,
              const struct frame_set *tiles);
