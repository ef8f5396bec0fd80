/* Turns draw lists into pixels. A frame's pixels never depend on the frames before it. */
#pragma once

#include "base/draw_list.h"
#include "base/error.h"
#include "base/fit.h"
#include "base/surface.h"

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
    int threads;     /* the maximum; 0 for one for each core, up to four */
    const char *cpu; /* caps the tier: "c", "sse2", "avx2" or "neon"; NULL or "" for the best */
};

struct renderer;

/* The first draw into each surface writes all of it. Returns NULL on failure. */
struct renderer *renderer_create(const struct renderer_config *setup, struct error *error);
void renderer_destroy(struct renderer *renderer);

/*
 * Updates a surface to show the scene with the overlay on top. The overlay is in the pixels of the
 * upright output, and its background is ignored. `damage` is set in the surface's own pixels. All
 * surfaces must have the same format. Allocates only for a list that is larger than any before, and
 * when a backdrop is first used.
 */
bool renderer_draw(struct renderer *renderer, const struct draw_list *scene,
                   const struct draw_list *overlay, const struct surface *surface,
                   struct damage *damage, struct error *error);

struct render_stats {
    const char *cpu; /* the tier in use; the name outlives the renderer */
    int threads;
    uint64_t bytes_written;          /* to surfaces, in all frames so far */
    uint64_t backdrop_bytes_written; /* the same for the cache of still batches */
};

struct render_stats renderer_stats(const struct renderer *renderer);
