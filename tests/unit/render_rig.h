/* A renderer with its buffers, and pixman to say what they should hold. */
#pragma once

#include "guarded.h"
#include "random_art.h"
#include "render/renderer.h"

#define RIG_PICTURES 12

struct rig {
    struct render_setup setup;
    struct renderer *renderer;
    struct draw_list scene, overlay;
    struct damage damage;

    struct guarded memory[MAX_SURFACES];
    struct surface surfaces[MAX_SURFACES];

    /* pixman draws from the bitmaps, so that picture_create() is under test too. */
    struct picture *pictures[RIG_PICTURES];
    struct bitmap premultiplied[RIG_PICTURES];
    struct point offsets[RIG_PICTURES];
};

static inline struct render_setup unscaled(struct size size)
{
    return (struct render_setup){.scene = size, .output = size, .fit = FIT_CENTER};
}

static inline struct size rig_upright_size(const struct rig *rig)
{
    return size_turned(rig->setup.output, rig->setup.rotation);
}

static inline size_t bytes_a_pixel(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? 2 : 4;
}

/* Each row of a surface is followed by `gap_bytes` that must stay as they are. */
void rig_init(struct rig *rig, struct render_setup setup, size_t gap_bytes);
void rig_init_format(struct rig *rig, struct render_setup setup, size_t gap_bytes,
                     enum pixel_format format);
void rig_finish(struct rig *rig);

/* Takes over the bitmap, and frees the picture that had this index. */
void rig_set_picture(struct rig *rig, int index, struct bitmap bitmap, struct point offset);

/* Adds a batch, and returns its items, which are at the origin, opaque and of picture 0. */
struct draw_item *rig_add_batch(struct rig *rig, struct draw_list *list, size_t count);

/* Returns the bytes written. */
uint64_t rig_draw(struct rig *rig, int surface);

/*
 * The lists as pixman draws them; free(bitmap.pixels) releases it. Smooth scaling has no exact
 * peer, so there it is the first frame of an upright plain C renderer with no backdrop. It is then
 * turned as the surfaces are, and pixman converts its pixels to their format.
 */
struct bitmap rig_reference(const struct rig *rig);
void rig_assert_surface(const struct rig *rig, int surface, const struct bitmap *expected);

/* Draws, and compares with pixman. Returns the bytes written. */
uint64_t rig_check(struct rig *rig, int surface);
