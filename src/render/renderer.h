/* Turns draw lists into pixels. A frame's pixels never depend on the frames before it. */
#pragma once

#include "base/draw_list.h"
#include "base/error.h"
#include "base/fit.h"
#include "base/surface.h"
#include "base/transition.h"

/* The most scenes in one frame. There are over two if a transition starts during another. */
#define MAX_SCENES 4

/* `scene`, `fit` and `filter` are those of the first scene. */
struct renderer_config {
    struct size scene;  /* the size of the scene's coordinate space */
    struct size output; /* of every surface */
    enum fit fit;       /* where the scene goes; the margin is black */
    enum filter filter;
    /*
     * The clockwise rotation, in degrees, of the picture in a surface. The fit and the overlay use
     * the output's size as the viewer sees it, which is size_rotated(output, rotation).
     */
    int rotation;
    int threads;      /* the maximum; 0 for one for each core, up to four */
    const char *cpu;  /* caps the tier: "c", "sse2", "avx2" or "neon"; NULL or "" for the best */
    struct rect part; /* of every scene: it is fitted in the scene's place; empty for all of it */
    /*
     * If `whole` is not empty, the scene or its part is fitted to a screen of that size, of which
     * the output shows the rectangle at `origin`. Both are in upright pixels.
     */
    struct size whole;
    struct point origin;
};

struct renderer;

/* The first draw into each surface writes all of it. Returns NULL on failure. */
struct renderer *renderer_create(const struct renderer_config *setup, struct error *error);
void renderer_destroy(struct renderer *renderer);

/*
 * Updates a surface to show the scene with the overlay on top. The overlay is in the pixels of the
 * upright output, and its background is ignored. `damage` is set in the surface's own pixels. All
 * surfaces must have the same format. Allocates only for a list that is larger than any before, and
 * when a backdrop, a transform, turned art or RGB565 is first used. The renderer must have one
 * scene.
 */
bool renderer_draw(struct renderer *renderer, const struct draw_list *scene,
                   const struct draw_list *overlay, const struct surface *surface,
                   struct damage *damage, struct error *error);

/*
 * Adds a scene in front of those that the renderer has. If it has MAX_SCENES, the oldest is
 * removed. On failure nothing has changed.
 */
bool renderer_add_scene(struct renderer *renderer, struct size size, enum fit fit,
                        enum filter filter, struct error *error);

/* Removes all scenes but the newest `count`, which is at least 1, and frees their memory. */
void renderer_keep_scenes(struct renderer *renderer, int count);

/* One scene's share of a frame. */
struct scene_frame {
    const struct draw_list *list;
    /* How it replaces the scenes behind it, margins included. Ignored for the oldest scene. */
    enum transition_kind kind;
    fixed progress; /* from 0 to FIXED_ONE */
};

/* As renderer_draw(), with an entry for each of the renderer's scenes, oldest first. */
bool renderer_draw_scenes(struct renderer *renderer, const struct scene_frame *scenes,
                          const struct draw_list *overlay, const struct surface *surface,
                          struct damage *damage, struct error *error);

/* The renderer's threads, for use between its frames. They end with it. */
struct task_runner *renderer_task_runner(struct renderer *renderer);

struct render_stats {
    const char *cpu; /* the tier in use; the name outlives the renderer */
    int threads;
    uint64_t bytes_written;          /* to surfaces, in all frames so far */
    uint64_t backdrop_bytes_written; /* the same for the cache of still batches */
    uint64_t turned_frames;          /* drawn from turned copies of the pictures */
    uint64_t packed_tiles;           /* tiles composed in RGB565, in all frames so far */
    uint64_t sprite_bytes_written;   /* for tiles that were composed with no list of blits */
    uint64_t grid_bytes_written;     /* straight from the cells of a map */
};

struct render_stats renderer_stats(const struct renderer *renderer);
