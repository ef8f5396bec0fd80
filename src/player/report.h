/* How a run went, as JSON. */
#pragma once

#include <jansson.h>

#include "display/display.h"
#include "engine/world.h"
#include "player/frame_stats.h"
#include "render/renderer.h"

/* For json_dumps(): enough digits for any figure here, and none of a double's noise. */
#define JSON_STYLE JSON_REAL_PRECISION(15)

/* NULL if memory ran out. */
json_t *report_create(const struct display *display, struct render_stats render,
                      struct world_stats world, const struct frame_stats *stats,
                      const char *scene_path);

/* num / den to three decimals, as an integer if it is one. */
json_t *json_quotient(int64_t num, int64_t den);

/* Any bytes as a string, cleaned as for a terminal. */
json_t *json_clean_text(const char *text);
