/*
 * Shares each frame between the renderer and the display's hardware planes, and presents it.
 *
 * The planner proposes pieces for the overlays. Each gets a buffer from the cache, the driver tests
 * the layout if it is of a new kind, and the buffers that are new are painted. If any step fails,
 * the planner proposes less, down to nothing. The renderer then draws what is left.
 */
#pragma once

#include "player/planes/picture_cache.h"
#include "player/planes/planner.h"
#include "player/planes/scaled_scene.h"
#include "player/planes/usage.h"

/* All zeros can be finished, and then be started. */
struct compositor {
    struct display *display; /* borrowed */
    struct plane_screen screen;
    int64_t frame;

    struct planner planner;
    struct picture_cache cache;
    struct scaled_scene scaled_scene;
    struct recent_hashes tested;    /* the kinds of layout that have passed a test */
    struct backoff scaling_backoff; /* for the scaled scene */
    struct backoff backoff;         /* for all planes, after a frame was refused */
    ARRAY(struct draw_batch) rest;  /* the batches that are left for the renderer */

    /* Of the frame that was drawn last. */
    struct plane_layout layout;
    int overlay_count;
    struct plane_usage usage;
    struct damage damage;
    uint64_t bytes_written; /* to display memory */
};

/* Starts on a scene or a screen. `rendering` has the scene. With PLANES_OFF there may be several.
 */
void compositor_start(struct compositor *compositor, struct display *display,
                      const struct renderer_config *rendering, enum plane_mode mode);
void compositor_finish(struct compositor *compositor);

/* As renderer_draw_scenes(). `surface` is the buffer that the display's acquire() returned. */
bool compositor_draw(struct compositor *compositor, struct renderer *renderer,
                     const struct scene_frame *scenes, const struct draw_list *overlay,
                     const struct surface *surface, struct error *error);

bool compositor_present(struct compositor *compositor, int64_t refresh, struct error *error);

/* After DISPLAY_REFUSED. The renderer draws everything for a while. */
void compositor_refused(struct compositor *compositor);
