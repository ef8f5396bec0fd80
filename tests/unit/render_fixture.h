/* A renderer with its buffers, and a reference drawn by pixman. */
#pragma once

#include "guarded.h"
#include "random_art.h"
#include "render/renderer.h"

#define FIXTURE_PICTURES 12

struct render_fixture {
    struct renderer_config setup;
    struct renderer *renderer;
    struct draw_list scene, overlay;
    struct damage damage;

    struct guarded memory[MAX_SURFACES];
    struct surface surfaces[MAX_SURFACES];

    /* pixman draws from the bitmaps, so that picture_create() is under test too. */
    struct picture *pictures[FIXTURE_PICTURES];
    struct bitmap premultiplied[FIXTURE_PICTURES];
    struct point offsets[FIXTURE_PICTURES];
};

static inline struct renderer_config unscaled(struct size size)
{
    return (struct renderer_config){.scene = size, .output = size, .fit = FIT_CENTER};
}

static inline struct size fixture_upright_size(const struct render_fixture *fixture)
{
    return size_rotated(fixture->setup.output, fixture->setup.rotation);
}

static inline size_t bytes_per_pixel(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? 2 : 4;
}

/* free(bitmap.pixels) releases it. */
struct bitmap solid_bitmap(struct size size, color pixel);

/* Each row of a surface is followed by `gap_bytes` that must stay as they are. */
void fixture_init(struct render_fixture *fixture, struct renderer_config setup, size_t gap_bytes);
void fixture_init_format(struct render_fixture *fixture, struct renderer_config setup,
                         size_t gap_bytes, enum pixel_format format);
void fixture_finish(struct render_fixture *fixture);

/* Takes ownership of the bitmap, and frees the picture that had this index. */
void fixture_set_picture(struct render_fixture *fixture, int index, struct bitmap bitmap,
                         struct point offset);

/* Adds a batch, and returns its items, which are at the origin, opaque and of picture 0. */
struct draw_item *fixture_add_batch(struct render_fixture *fixture, struct draw_list *list,
                                    size_t count);

/* Makes the list's last batch a transformed one, and returns its transforms, which change nothing.
 */
struct transform *fixture_transform_batch(struct draw_list *list, enum filter filter);

/* Returns the bytes written. */
uint64_t fixture_draw(struct render_fixture *fixture, int surface);

/* Takes over an upright bitmap, and returns it with the surfaces' rotation and format. */
struct bitmap fixture_as_stored(const struct render_fixture *fixture, struct bitmap bitmap);

/*
 * Draws the lists with pixman; free(bitmap.pixels) releases the result. pixman has no exact match
 * for smooth scaling, so for that it uses the first frame of a plain C renderer with no rotation or
 * backdrop. Transformed items are sampled by plain_sampler.h. The result is rotated like the
 * surfaces, and pixman converts it to their format.
 */
struct bitmap fixture_reference(const struct render_fixture *fixture);
void fixture_assert_surface(const struct render_fixture *fixture, int surface,
                            const struct bitmap *expected);

/* Draws, and compares with pixman. Returns the bytes written. */
uint64_t fixture_check(struct render_fixture *fixture, int surface);

/* Also checks that the damage is enough to update `screen`, which has the last frame. */
void fixture_check_damage(struct render_fixture *fixture, int surface, struct bitmap *screen);
