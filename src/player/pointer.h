/* Where a finger or a mouse points on the screen and in the scene, and the mouse's cursor. */
#pragma once

#include "base/flicks.h"
#include "input/input.h"
#include "render/renderer.h"

/* How a touch sensor differs from its panel. The swap comes first. */
struct touch_mounting {
    bool swap_xy, invert_x, invert_y;
};

/* All zeros is the start. */
struct pointer {
    struct point at; /* in pixels of the screen as it is seen */
    bool is_placed;
    flicks hides_at; /* a clock time */

    struct picture *cursor;
    int cursor_size;
};

void pointer_finish(struct pointer *pointer);

void pointer_update(struct pointer *pointer, const struct pointing *pointing,
                    struct touch_mounting mounting, const struct renderer_config *rendering,
                    flicks clock_time);

/* The scene's pixel under the pointer, which lies outside the scene for the margin. */
struct point pointer_in_scene(const struct pointer *pointer,
                              const struct renderer_config *rendering);

/* Adds the cursor to an overlay, if it shows. False if memory ran out. */
bool pointer_draw(struct pointer *pointer, struct size screen, flicks clock_time,
                  struct draw_list *overlay);

/* The clock time at which the cursor hides, or NEVER if it is hidden. */
flicks pointer_steady_until(const struct pointer *pointer, flicks clock_time);
