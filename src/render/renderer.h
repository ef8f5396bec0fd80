/* Turns draw lists into pixels. A frame's pixels never depend on the frames before it. */
#pragma once

#include "base/draw_list.h"
#include "base/error.h"
#include "base/fit.h"
#include "base/surface.h"

struct render_setup {
    struct size scene;  /* what the scene's draw list is laid out in */
    struct size output; /* of every surface */
    enum fit fit;       /* where the scene goes; the margin is black */
    enum filter filter;
    /* Clockwise degrees by which the picture is turned on its way into a surface. The fit and the
     * overlay go by the output as it is seen, size_turned(output, rotation). */
    int rotation;
    int threads;     /* at most; 0 for one a core, up to four */
    const char *cpu; /* caps the tier: "c", "sse2", "avx2" or "neon"; NULL or "" for the best */
};

struct renderer;

/* Takes it that no surface holds anything yet. NULL on failure. */
struct renderer *renderer_create(const struct render_setup *setup, struct error *error);
void renderer_destroy(struct renderer *renderer);

/*
 * Brings a surface up to date with the scene and, over it, the overlay, which is laid out in the
 * upright output's pixels and has no background. Allocates only for a list that is larger than any
 * before, and when still batches are first worth a backdrop. Damage is in the surface's own pixels.
 * All surfaces have one format.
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
