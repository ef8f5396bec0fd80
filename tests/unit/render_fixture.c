#include "render_fixture.h"

#include <pixman.h>
#include <stdlib.h>
#include <string.h>

#include "plain_sampler.h"
#include "render/mask_shape.h"
#include "unit.h"

#define UNTOUCHED 0x5a

void fixture_init(struct render_fixture *fixture, struct renderer_config setup, size_t gap_bytes)
{
    fixture_init_format(fixture, setup, gap_bytes, FORMAT_XRGB8888);
}

void fixture_init_format(struct render_fixture *fixture, struct renderer_config setup,
                         size_t gap_bytes, enum pixel_format format)
{
    struct error error;
    *fixture = (struct render_fixture){.setup = setup, .renderer = renderer_create(&setup, &error)};
    assert_non_null(fixture->renderer);
    fixture->scene.background = 0xff204060;

    size_t pitch_bytes = setup.output.width * bytes_per_pixel(format) + gap_bytes;
    size_t bytes = pitch_bytes * setup.output.height;
    for (int i = 0; i < MAX_SURFACES; i++) {
        fixture->memory[i] = guarded_create(bytes);
        uint8_t *pixels = i == 0 ? fixture->memory[i].start : fixture->memory[i].end - bytes;
        memset(pixels, UNTOUCHED, bytes);
        fixture->surfaces[i] = (struct surface){pixels, setup.output, pitch_bytes, format, i};
    }
}

void fixture_finish(struct render_fixture *fixture)
{
    for (int i = 0; i < FIXTURE_PICTURES; i++) {
        picture_destroy(fixture->pictures[i]);
        free(fixture->premultiplied[i].pixels);
    }
    for (int i = 0; i < MAX_SURFACES; i++)
        guarded_destroy(fixture->memory[i]);
    draw_list_finish(&fixture->scene);
    draw_list_finish(&fixture->overlay);
    renderer_destroy(fixture->renderer);
}

void fixture_set_picture(struct render_fixture *fixture, int index, struct bitmap bitmap,
                         struct point offset)
{
    picture_destroy(fixture->pictures[index]);
    fixture->pictures[index] =
        picture_create(&bitmap, (struct rect){0, 0, bitmap.width, bitmap.height}, offset);
    assert_non_null(fixture->pictures[index]);

    for (int i = 0; i < bitmap.width * bitmap.height; i++)
        bitmap.pixels[i] = premultiply(bitmap.pixels[i]);
    free(fixture->premultiplied[index].pixels);
    fixture->premultiplied[index] = bitmap;
    fixture->offsets[index] = offset;
}

struct draw_item *fixture_add_batch(struct render_fixture *fixture, struct draw_list *list,
                                    size_t count)
{
    struct draw_batch batch = {
        .pictures = fixture->pictures,
        .picture_count = FIXTURE_PICTURES,
        .clip = rect_of_size(list == &fixture->scene ? fixture->setup.scene
                                                     : fixture_upright_size(fixture)),
        .tint = 0xffffff,
    };
    struct draw_item *items = draw_list_begin_batch(list, batch, count);
    assert_non_null(items);
    for (size_t i = 0; i < count; i++)
        items[i] = (struct draw_item){.opacity = 255};
    draw_list_end_batch(list, count);
    return items;
}

struct transform *fixture_transform_batch(struct draw_list *list, enum filter filter)
{
    struct draw_batch *batch = &list->batches.items[list->batches.count - 1];
    struct transform *transforms =
        draw_list_add_transforms(list, list->batches.count - 1, batch->count);
    assert_non_null(transforms);
    batch->filter = filter;
    for (size_t i = 0; i < batch->count; i++)
        transforms[i] = TRANSFORM_IDENTITY;
    return transforms;
}

uint64_t fixture_draw(struct render_fixture *fixture, int surface)
{
    struct error error;
    uint64_t before = renderer_stats(fixture->renderer).bytes_written;
    assert_true(renderer_draw(fixture->renderer, &fixture->scene, &fixture->overlay,
                              &fixture->surfaces[surface], &fixture->damage, &error));
    return renderer_stats(fixture->renderer).bytes_written - before;
}

static pixman_image_t *image_of(const struct bitmap *bitmap)
{
    return pixman_image_create_bits(PIXMAN_a8r8g8b8, bitmap->width, bitmap->height, bitmap->pixels,
                                    bitmap->width * sizeof(color));
}

/*
 * Multiplies the target by what the source gives over white. PIXMAN_OP_MULTIPLY rounds two products
 * separately, so it can differ from this by 1.
 */
static void composite_multiply(pixman_image_t *target, pixman_image_t *source, struct rect part)
{
    pixman_image_t *white =
        pixman_image_create_solid_fill(&(pixman_color_t){0xffff, 0xffff, 0xffff, 0xffff});
    pixman_image_composite32(PIXMAN_OP_OVER_REVERSE, white, NULL, source, 0, 0, 0, 0, 0, 0,
                             part.width, part.height);
    pixman_image_set_component_alpha(source, true);
    pixman_image_composite32(PIXMAN_OP_IN_REVERSE, white, source, target, 0, 0, 0, 0, part.x,
                             part.y, part.width, part.height);
    pixman_image_unref(white);
}

/* Multiplies and composites in two steps, because the factor has four channels. */
static void composite_item(pixman_image_t *target, const struct bitmap *bitmap, struct point at,
                           struct rect clip, uint32_t factor, enum blend blend)
{
    struct rect part =
        rect_intersect((struct rect){at.x, at.y, bitmap->width, bitmap->height}, clip);
    if (rect_is_empty(part))
        return;
    pixman_image_t *source = image_of(bitmap), *mask = image_of(&(struct bitmap){1, 1, &factor});
    pixman_image_t *product = image_of(&(struct bitmap){part.width, part.height, NULL});
    pixman_image_set_repeat(mask, PIXMAN_REPEAT_NORMAL);
    pixman_image_set_component_alpha(mask, true);
    pixman_image_composite32(PIXMAN_OP_SRC, source, mask, product, part.x - at.x, part.y - at.y, 0,
                             0, 0, 0, part.width, part.height);
    if (blend == BLEND_MULTIPLY)
        composite_multiply(target, product, part);
    else
        pixman_image_composite32(blend == BLEND_ADD ? PIXMAN_OP_ADD : PIXMAN_OP_OVER, product, NULL,
                                 target, 0, 0, 0, 0, part.x, part.y, part.width, part.height);
    pixman_image_unref(source);
    pixman_image_unref(mask);
    pixman_image_unref(product);
}

struct bitmap solid_bitmap(struct size size, color pixel)
{
    struct bitmap bitmap = {size.width, size.height,
                            calloc((size_t)size.width * size.height, sizeof(color))};
    assert_non_null(bitmap.pixels);
    for (int i = 0; i < size.width * size.height; i++)
        bitmap.pixels[i] = pixel;
    return bitmap;
}

static void composite_transformed(const struct bitmap *bitmap, const struct draw_list *list,
                                  const struct draw_batch *batch)
{
    pixman_image_t *target = image_of(bitmap);
    const struct draw_item *items = list->items.items + batch->first;
    struct mapping_batch shared = {.clip = batch->clip,
                                   .filter = batch->filter,
                                   .joined = batch->joined && batch->filter == FILTER_SMOOTH};
    struct bitmap sum = shared.joined ? solid_bitmap(bitmap_size(bitmap), 0) : (struct bitmap){0};
    bool same_opacity = true;
    for (size_t i = 0; i < batch->count; i++)
        same_opacity &= items[i].opacity == items[0].opacity;

    for (size_t i = 0; i < batch->count; i++) {
        struct mapping mapping;
        mapping_init(&mapping, batch->pictures[items[i].picture],
                     &list->transforms.items[batch->first_transform + i], &shared);
        struct samples samples = sample_plainly(&mapping);
        if (shared.joined)
            join_plainly(&sum, samples, same_opacity ? 0xff : items[i].opacity);
        else
            composite_item(target, &samples.bitmap, samples.at, batch->clip,
                           premultiply((uint32_t)items[i].opacity << 24 | batch->tint),
                           batch->blend);
        free(samples.bitmap.pixels);
    }
    uint32_t opacity = same_opacity && batch->count > 0 ? items[0].opacity : 0xff;
    composite_item(target, &sum, (struct point){0, 0}, batch->clip,
                   premultiply(opacity << 24 | batch->tint), batch->blend);
    free(sum.pixels);
    pixman_image_unref(target);
}

static void composite_batch(const struct render_fixture *fixture, const struct bitmap *bitmap,
                            const struct draw_list *list, const struct draw_batch *batch)
{
    pixman_image_t *target = image_of(bitmap);
    for (size_t i = batch->first; i < batch->first + batch->count; i++) {
        struct draw_item item = list->items.items[i];
        struct point offset = fixture->offsets[item.picture];
        struct point at = {item.x + offset.x, item.y + offset.y};
        composite_item(target, &fixture->premultiplied[item.picture], at, batch->clip,
                       premultiply((uint32_t)item.opacity << 24 | batch->tint), batch->blend);
    }
    pixman_image_unref(target);
}

/* Mixes `inner` into `outer`. test_render_masks.c checks the coverage of shapes. */
static void mix_by_mask(const struct bitmap *outer, const struct bitmap *inner,
                        const struct draw_mask *mask)
{
    struct rect whole = {0, 0, outer->width, outer->height};
    struct mask_shape shape = mask_shape_of(mask, (struct point){0, 0}, whole);
    struct rect part = mask->has_shape ? shape.bounds : whole;
    for (int y = part.y; y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            int share = mask->has_shape ? mask_shape_coverage(&shape, (struct point){x, y}) : 255;
            int level = (share * mask->opacity + 127) / 255;
            uint8_t *to = (uint8_t *)&bitmap_row(outer, y)[x];
            const uint8_t *from = (const uint8_t *)&bitmap_row(inner, y)[x];
            for (size_t i = 0; i < sizeof(color); i++)
                to[i] = (to[i] * (255 - level) + from[i] * level + 127) / 255;
        }
    }
}

/* Follows a mask outwards. Returns the one whose parent is `outer`, or 0 if there is none. */
static uint32_t mask_inside(const struct draw_list *list, uint32_t mask, uint32_t outer)
{
    while (mask && list->masks.items[mask - 1].parent != outer)
        mask = list->masks.items[mask - 1].parent;
    return mask;
}

/*
 * Draws the batches from `next` on that lie in `mask`, and returns the first that does not. Each
 * mask inside it is drawn on a copy of the whole bitmap.
 */
static size_t composite_run(const struct render_fixture *fixture, const struct bitmap *bitmap,
                            const struct draw_list *list, size_t next, uint32_t mask)
{
    while (next < list->batches.count) {
        const struct draw_batch *batch = &list->batches.items[next];
        if (batch->mask == mask) {
            if (batch->transformed)
                composite_transformed(bitmap, list, batch);
            else
                composite_batch(fixture, bitmap, list, batch);
            next++;
            continue;
        }
        uint32_t inner = mask_inside(list, batch->mask, mask);
        if (!inner)
            break;
        struct bitmap copy = solid_bitmap((struct size){bitmap->width, bitmap->height}, 0);
        memcpy(copy.pixels, bitmap->pixels, sizeof(color) * copy.width * copy.height);
        next = composite_run(fixture, &copy, list, next, inner);
        mix_by_mask(bitmap, &copy, &list->masks.items[inner - 1]);
        free(copy.pixels);
    }
    return next;
}

static struct bitmap draw_from_empty(const struct render_fixture *fixture,
                                     struct renderer_config setup)
{
    struct draw_list scene = fixture->scene;
    memset(&scene.batches, 0, sizeof scene.batches);
    for (size_t i = 0; i < fixture->scene.batches.count; i++) {
        struct draw_batch batch = fixture->scene.batches.items[i];
        batch.still = false;
        assert_true(array_push(&scene.batches, batch));
    }

    struct error error;
    setup.cpu = "c";
    setup.threads = 1;
    struct renderer *renderer = renderer_create(&setup, &error);
    assert_non_null(renderer);
    struct bitmap bitmap = solid_bitmap(setup.output, 0);
    struct surface surface = {(uint8_t *)bitmap.pixels, setup.output, bitmap.width * sizeof(color),
                              FORMAT_XRGB8888, 0};
    assert_true(
        renderer_draw(renderer, &scene, &fixture->overlay, &surface, &(struct damage){0}, &error));
    renderer_destroy(renderer);
    free(scene.batches.items);
    return bitmap;
}

static struct bitmap draw_upright(const struct render_fixture *fixture)
{
    struct renderer_config setup = fixture->setup;
    setup.output = fixture_upright_size(fixture);
    setup.rotation = 0;
    if (setup.fit != FIT_CENTER && setup.filter == FILTER_SMOOTH)
        return draw_from_empty(fixture, setup);
    struct bitmap scene = solid_bitmap(setup.scene, fixture->scene.background);
    composite_run(fixture, &scene, &fixture->scene, 0, 0);

    struct bitmap bitmap = solid_bitmap(setup.output, COLOR_BLACK);
    struct rect place = fit_place(setup.fit, setup.scene, setup.output);
    struct rect shown = rect_intersect(place, rect_of_size(setup.output));
    for (int y = shown.y; y < shown.y + shown.height; y++) {
        const color *row =
            bitmap_row(&scene, (int)((y - place.y + 0.5) * scene.height / place.height));
        for (int x = shown.x; x < shown.x + shown.width; x++)
            bitmap_row(&bitmap, y)[x] = row[(int)((x - place.x + 0.5) * scene.width / place.width)];
    }
    free(scene.pixels);
    composite_run(fixture, &bitmap, &fixture->overlay, 0, 0);
    return bitmap;
}

/* The top row becomes the right column. Frees the bitmap that it is given. */
static struct bitmap rotate_clockwise(struct bitmap bitmap)
{
    struct bitmap rotated = solid_bitmap((struct size){bitmap.height, bitmap.width}, 0);
    for (int y = 0; y < bitmap.height; y++)
        for (int x = 0; x < bitmap.width; x++)
            bitmap_row(&rotated, x)[bitmap.height - 1 - y] = bitmap_row(&bitmap, y)[x];
    free(bitmap.pixels);
    return rotated;
}

static void convert_to_rgb565(struct bitmap *bitmap)
{
    pixman_image_t *source = image_of(bitmap);
    pixman_image_t *target =
        pixman_image_create_bits(PIXMAN_r5g6b5, bitmap->width, bitmap->height, NULL, 0);
    pixman_image_composite32(PIXMAN_OP_SRC, source, NULL, target, 0, 0, 0, 0, 0, 0, bitmap->width,
                             bitmap->height);
    const uint16_t *row = (const uint16_t *)pixman_image_get_data(target);
    for (int y = 0; y < bitmap->height; y++, row += pixman_image_get_stride(target) / sizeof *row)
        for (int x = 0; x < bitmap->width; x++)
            bitmap_row(bitmap, y)[x] = row[x];
    pixman_image_unref(source);
    pixman_image_unref(target);
}

struct bitmap fixture_as_stored(const struct render_fixture *fixture, struct bitmap bitmap)
{
    for (int degrees = 0; degrees < fixture->setup.rotation; degrees += 90)
        bitmap = rotate_clockwise(bitmap);
    if (fixture->surfaces[0].format == FORMAT_RGB565)
        convert_to_rgb565(&bitmap);
    return bitmap;
}

struct bitmap fixture_reference(const struct render_fixture *fixture)
{
    return fixture_as_stored(fixture, draw_upright(fixture));
}

/* A row may start at any address. A memcpy() of a constant size is one load, and no call. */
static uint32_t stored_pixel(const uint8_t *bytes, size_t size)
{
    uint32_t pixel = 0;
    if (size == 2)
        memcpy(&pixel, bytes, 2);
    else
        memcpy(&pixel, bytes, 4);
    return pixel;
}

void fixture_assert_surface(const struct render_fixture *fixture, int surface,
                            const struct bitmap *expected)
{
    size_t pitch_bytes = fixture->surfaces[surface].pitch_bytes;
    size_t pixel_size = bytes_per_pixel(fixture->surfaces[surface].format);
    for (int y = 0; y < expected->height; y++) {
        const uint8_t *row = fixture->surfaces[surface].pixels + y * pitch_bytes;
        for (int x = 0; x < expected->width; x++) {
            uint32_t got = stored_pixel(row + x * pixel_size, pixel_size);
            uint32_t want = bitmap_row(expected, y)[x];
            if (got != want)
                fail_msg("pixel %d,%d of %dx%d is %08x, not %08x", x, y, expected->width,
                         expected->height, got, want);
        }
        for (size_t i = expected->width * pixel_size; i < pitch_bytes; i++)
            assert_int_equal(row[i], UNTOUCHED);
    }
}

uint64_t fixture_check(struct render_fixture *fixture, int surface)
{
    uint64_t bytes = fixture_draw(fixture, surface);
    struct bitmap expected = fixture_reference(fixture);
    fixture_assert_surface(fixture, surface, &expected);
    free(expected.pixels);
    return bytes;
}

/* Copies only the damage, as a display on USB does, and expects the whole frame. */
static void assert_damage_suffices(const struct damage *damage, struct bitmap *screen,
                                   const struct bitmap *frame)
{
    assert_in_range(damage->count, 0, MAX_DAMAGE_RECTS);
    for (int i = 0; i < damage->count; i++) {
        struct rect rect = damage->rects[i];
        assert_true(!rect_is_empty(rect) && rect.x >= 0 && rect.y >= 0);
        assert_true(rect.x + rect.width <= frame->width && rect.y + rect.height <= frame->height);
        for (int y = rect.y; y < rect.y + rect.height; y++)
            for (int x = rect.x; x < rect.x + rect.width; x++)
                bitmap_row(screen, y)[x] = bitmap_row(frame, y)[x];
    }
    for (int i = 0; i < frame->width * frame->height; i++)
        if (screen->pixels[i] != frame->pixels[i])
            fail_msg("no damage at %d,%d", i % frame->width, i / frame->width);
}

void fixture_check_damage(struct render_fixture *fixture, int surface, struct bitmap *screen)
{
    fixture_draw(fixture, surface);
    struct bitmap expected = fixture_reference(fixture);
    fixture_assert_surface(fixture, surface, &expected);
    assert_damage_suffices(&fixture->damage, screen, &expected);
    free(expected.pixels);
}
