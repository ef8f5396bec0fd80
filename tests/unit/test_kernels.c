/* Compares every tier that runs on this processor with the plain C kernels. */
#include <string.h>
#include <sys/auxv.h>

#include "base/array.h"
#include "guarded.h"
#include "random_art.h"
#include "render/pixel_c.h"
#include "unit.h"

static const char *const caps[] = {"c", "sse2", "neon", "avx2"};

static struct kernels tier(const char *cap)
{
    struct kernels kernels;
    struct error error;
    assert_true(kernels_choose(&kernels, cap, &error));
    return kernels;
}

static void randomize_tile(struct random *random, struct tile_pixels *tile)
{
    for (size_t i = 0; i < sizeof *tile; i += sizeof(uint64_t))
        memcpy((uint8_t *)tile + i, &(uint64_t){random_next(random)}, sizeof(uint64_t));
}

static void randomize_opaque_tile(struct random *random, struct tile_pixels *tile)
{
    for (size_t i = 0; i < COUNT_OF(tile->memory); i++)
        tile->memory[i] = random_next(random) | COLOR_BLACK;
}

static bool has_pixel(block_set blocks, int x, int y)
{
    return blocks >> (x / 8 * 8 + y / 4) & 1;
}

static struct coverage random_coverage(struct random *random)
{
    struct coverage coverage = {0};
    for (unsigned block = 0; block < TILE_BLOCKS; block++) {
        /* From full blocks to single pixels and none. */
        uint32_t open = UINT32_MAX;
        for (int n = random_between(random, 0, 7); n > 0; n--)
            open &= random_next(random);
        memcpy(&coverage.open[block / TILE_ROWS][block_corner(block).y], &open, sizeof open);
        coverage.open_blocks |= (block_set)(open != 0) << block;
    }
    return coverage;
}

/* A copy of a picture whose memory, after its header, starts at `place`. */
static struct picture move_picture(const struct picture *picture, size_t bytes, uint8_t *place)
{
    const uint8_t *data = (const uint8_t *)(picture + 1);
    memcpy(place, data, bytes);
    struct picture moved = *picture;
    moved.bands = (struct band_rows *)place;
    moved.pixels = (uint32_t *)(place + ((uint8_t *)picture->pixels - data));
    moved.visible_mask = place + (picture->visible_mask - data);
    moved.opaque_mask = place + (picture->opaque_mask - data);
    return moved;
}

/* With the picture's left edge at `left` in the tile, and now and then clipped. */
static struct blit random_blit(struct random *random, const struct picture *picture, int left)
{
    int top = random_between(random, 1 - picture->box.height, TILE_HEIGHT - 1);
    struct rect box = {left, top, picture->box.width, picture->box.height};
    struct rect part = rect_intersect(box, (struct rect){0, 0, TILE_WIDTH, TILE_HEIGHT});
    if (random_between(random, 0, 2) == 0) {
        struct rect clip = {random_between(random, 0, 31), random_between(random, 0, 15),
                            random_between(random, 1, 48), random_between(random, 1, 24)};
        if (!rect_is_empty(rect_intersect(part, clip)))
            part = rect_intersect(part, clip);
    }
    return (struct blit){picture,
                         part.x,
                         part.y,
                         part.x + part.width,
                         part.y + part.height,
                         -left,
                         -top,
                         .factor = premultiply(random_next(random))};
}

static bool can_paint(const struct picture *picture, enum paint_mode paint)
{
    if (paint == PAINT_COPY && (picture->has_clear || picture->box.width < LINE_WIDTH))
        return false;
    return paint > PAINT_KEY || !picture->has_translucent;
}

static uint32_t painted_pixel(const struct blit *blit, enum paint_mode paint, int x, int y,
                              uint32_t back)
{
    const struct picture *picture = blit->picture;
    if (x + blit->x < 0 || x + blit->x >= picture->box.width)
        return back;
    uint32_t front = picture->pixels[(y + blit->y) * picture->stride + x + blit->x];
    if (paint >= PAINT_TINT)
        return blend_pixel(multiply(front, blit->factor), back, paint - PAINT_TINT);
    return blend_pixel(front, back, paint == PAINT_ADD ? BLEND_ADD : BLEND_NORMAL);
}

/* The modes without a factor may also paint the pixels less than a line from the blit's sides. */
static void check_paint(const struct kernels *kernels, const struct tile_pixels *back,
                        const struct blit *blit, enum paint_mode paint)
{
    struct tile_pixels want = *back, got = *back;
    kernels->paint[paint](&got, blit);
    int spill = paint < PAINT_TINT ? LINE_WIDTH - 1 : 0;
    for (int y = blit->top; y < blit->bottom; y++) {
        for (int x = blit->left - spill; x < blit->right + spill; x++) {
            uint32_t *pixel = tile_pixel(&want, x, y), result = *tile_pixel(&got, x, y);
            if (x < 0 || x >= TILE_WIDTH)
                *pixel = result;
            else if ((x >= blit->left && x < blit->right) || result != *pixel)
                *pixel = painted_pixel(blit, paint, x, y, *pixel);
        }
    }
    assert_true(memcmp(&got, &want, sizeof got) == 0);
}

/* A sprite is painted in all its columns, and in the rows of the blit. */
static void check_sprite(const struct kernels *kernels, const struct tile_pixels *back,
                         struct blit blit)
{
    struct picture *picture = (struct picture *)blit.picture;
    struct draw_item items[] = {{3 - blit.x - picture->box.x, -5 - blit.y - picture->box.y, 0, 255},
                                {.opacity = 254}};
    struct sprite_view view = {items,    7,       2,
                               &picture, {-3, 5}, bit_range(blit.top, blit.bottom - 1)};
    const uint16_t numbers[] = {7, 8};
    struct tile_pixels got = *back;
    sprite_kernel *kernel =
        picture->kind == PICTURE_KEYED ? kernels->key_sprites : kernels->blend_sprites;
    bool is_taken = picture->kind != PICTURE_SOLID;
    assert_ptr_equal(kernel(&got, &view, numbers, numbers + 2), numbers + is_taken);
    struct tile_pixels want = *back;
    for (int y = blit.top; y < blit.bottom && is_taken; y++) {
        for (int x = -LINE_WIDTH; x < TILE_WIDTH + LINE_WIDTH; x++) {
            uint32_t *pixel = tile_pixel(&want, x, y);
            *pixel = x < 0 || x >= TILE_WIDTH ? *tile_pixel(&got, x, y)
                                              : painted_pixel(&blit, PAINT_BLEND, x, y, *pixel);
        }
    }
    assert_true(memcmp(&got, &want, sizeof got) == 0);
}

static void compare_on_blit(const struct kernels *kernels, struct random *random,
                            const struct blit *blit, const struct tile_pixels *back)
{
    struct kernels plain = tier("c");
    struct coverage expected = random_coverage(random), actual = expected;
    assert_int_equal(kernels->occlude(&actual, blit), plain.occlude(&expected, blit));
    assert_int_equal(actual.open_blocks, expected.open_blocks);
    assert_true(memcmp(actual.open, expected.open, sizeof actual.open) == 0);

    for (int paint = 0; paint < PAINT_MODE_COUNT; paint++)
        if (can_paint(blit->picture, paint))
            check_paint(kernels, back, blit, paint);
    check_sprite(kernels, back, *blit);
}

static void compare_on_picture(const struct kernels *kernels, struct random *random,
                               const struct picture *picture)
{
    struct size size = {picture->box.width, picture->box.height};
    size_t bytes = picture_allocated_bytes(size) - sizeof *picture;
    struct guarded memory = guarded_create(bytes);
    uint8_t *indices[] = {memory.start, memory.end - (bytes + 7) / 8 * 8};
    struct tile_pixels back;
    randomize_opaque_tile(random, &back);
    for (size_t i = 0; i < COUNT_OF(indices) && size.width > 0; i++) {
        struct picture moved = move_picture(picture, bytes, indices[i]);
        for (int left = 1 - size.width; left < TILE_WIDTH; left++) {
            struct blit blit = random_blit(random, &moved, left);
            compare_on_blit(kernels, random, &blit, &back);
        }
    }
    guarded_destroy(memory);
}

TEST(every_tier_occludes_and_paints_as_plain_c_at_all_widths_and_places)
{
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        struct kernels kernels = tier(caps[i]);
        struct random random = {1};
        for (int width = 1; width <= 80 && strcmp(kernels.name, caps[i]) == 0; width++) {
            struct size size = {width, random_between(&random, 1, 40)};
            enum art art = random_between(&random, 0, ART_KINDS - 1);
            struct picture *picture = random_picture(&random, size, art);
            compare_on_picture(&kernels, &random, picture);
            picture_destroy(picture);
        }
    }
}

TEST(every_tier_fills_the_blocks_named_and_no_line_above_or_below_them)
{
    struct random random = {2};
    for (size_t i = 0; i < 32 * COUNT_OF(caps); i++) {
        struct tile_pixels before, after;
        randomize_tile(&random, &before);
        after = before;
        block_set blocks = random_next(&random) & 0x3c * TOP_BLOCKS;
        for (size_t thinned = i / COUNT_OF(caps) % 4; thinned > 0; thinned--)
            blocks &= random_next(&random); /* so that some columns are empty */
        tier(caps[i % COUNT_OF(caps)]).fill(&after, blocks, 0xff123456);
        for (int y = 0; y < TILE_HEIGHT; y++) {
            for (int x = 0; x < TILE_WIDTH; x++) {
                if (has_pixel(blocks, x, y))
                    assert_int_equal(*tile_pixel(&after, x, y), 0xff123456);
                else if (y < 8 || y >= 24)
                    assert_int_equal(*tile_pixel(&after, x, y), *tile_pixel(&before, x, y));
            }
        }
    }
}

TEST(every_tier_copies_the_blocks_named_and_no_others)
{
    struct random random = {4};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        struct tile_pixels from, before, after;
        randomize_tile(&random, &from);
        randomize_tile(&random, &before);
        after = before;
        block_set blocks = random_next(&random);
        tier(caps[i]).copy(&after, &from, blocks);
        for (int y = 0; y < TILE_HEIGHT; y++)
            for (int x = 0; x < TILE_WIDTH; x++)
                assert_int_equal(*tile_pixel(&after, x, y),
                                 *tile_pixel(has_pixel(blocks, x, y) ? &from : &before, x, y));
    }
}

/* A picture that fills a tile, with every alpha, over every level and under every factor. */
TEST(every_tier_rounds_every_product_of_two_levels_as_plain_c_does)
{
    static uint32_t pixels[TILE_HEIGHT * TILE_WIDTH];
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = i % 256 * 0x01010101;
    struct picture *picture = picture_create_premultiplied(
        &(struct bitmap){TILE_WIDTH, TILE_HEIGHT, pixels}, (struct cancel){0}, &(struct error){0});
    struct blit blit = {picture, .right = TILE_WIDTH, .bottom = TILE_HEIGHT};
    for (uint32_t level = 0; level < 256; level++) {
        struct tile_pixels back;
        for (size_t i = 0; i < COUNT_OF(back.memory); i++)
            back.memory[i] = level * 0x010101 | COLOR_BLACK;
        blit.factor = level * 0x01010101;
        for (int paint = PAINT_BLEND; paint < PAINT_MODE_COUNT; paint++) {
            struct tile_pixels want = back;
            tier("c").paint[paint](&want, &blit);
            for (size_t i = 1; i < COUNT_OF(caps); i++) {
                struct tile_pixels got = back;
                tier(caps[i]).paint[paint](&got, &blit);
                assert_true(memcmp(&got, &want, sizeof got) == 0);
            }
        }
    }
    picture_destroy(picture);
}

/* The cells lie one after the other, with only the promised bytes between them and a guard page. */
static void check_cells(const struct kernels *kernels, struct random *random,
                        enum pixel_format format, int cell_pixels)
{
    const int pixel_size = pixel_bytes(format), cell_bytes = cell_pixels * pixel_size;
    const uint8_t *cells[2 * TILE_WIDTH / LINE_WIDTH + 2];
    struct cell_row row = {cells,
                           cell_bytes,
                           cell_bytes,
                           random_between(random, 0, cell_pixels - 1) * pixel_size,
                           random_between(random, 1, 4),
                           random_between(random, 1, 9)};
    const size_t width = (size_t)row.lines * LINE_BYTES, one = (size_t)cell_bytes * row.rows;
    const size_t count = (row.skipped_bytes + width) / cell_bytes + 1;
    struct guarded art = guarded_create(count * one + LINE_BYTES);
    uint8_t *first = random_between(random, 0, 1) ? art.start + HALF_LINE_BYTES
                                                  : art.end - HALF_LINE_BYTES - count * one;
    for (size_t i = 0; i < count * one; i++)
        first[i] = random_next(random);
    for (size_t i = 0; i < count; i++)
        cells[i] = first + (count - 1 - i) * one;

    const size_t pitch = width + (random_between(random, 0, 1) ? LINE_BYTES : pixel_size);
    _Alignas(LINE_BYTES) uint8_t got[9 * 5 * LINE_BYTES] = {0}, want[sizeof got] = {0};
    for (size_t y = 0; y < (size_t)row.rows; y++)
        for (size_t x = 0, at = row.skipped_bytes; x < width; x++, at++)
            want[y * pitch + x] = cells[at / cell_bytes][y * cell_bytes + at % cell_bytes];
    kernels->copy_cells[format](got, pitch, &row, random_between(random, 0, 1));
    kernels->flush();
    assert_true(memcmp(got, want, sizeof got) == 0);
    guarded_destroy(art);
}

TEST(every_tier_copies_cells_of_any_width_side_by_side)
{
    struct random random = {5};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        struct kernels kernels = tier(caps[i]);
        for (int width = LINE_WIDTH; width <= 2 * TILE_WIDTH; width++) {
            check_cells(&kernels, &random, FORMAT_XRGB8888, width);
            check_cells(&kernels, &random, FORMAT_RGB565, width);
        }
    }
}

static uint32_t top_bits(uint32_t pixel)
{
    uint8_t red = pixel >> 16, green = pixel >> 8, blue = pixel;
    return (red / 8 * 64 + green / 4) * 32 + blue / 8;
}

static void check_store(const struct kernels *kernels, struct random *random, size_t offset,
                        size_t pitch_bytes, enum pixel_format format)
{
    size_t pixel_size = format == FORMAT_RGB565 ? 2 : 4;
    size_t bytes = offset + (TILE_HEIGHT - 1) * pitch_bytes + TILE_WIDTH * pixel_size;
    struct guarded got = guarded_create(bytes), want = guarded_create(bytes);
    size_t start = offset / pixel_size % 2 ? got.end - got.start - bytes + offset : offset;
    struct tile_pixels tile;
    randomize_tile(random, &tile);
    block_set whole_rows = (random_next(random) & 0x5b) * TOP_BLOCKS;
    block_set blocks = (random_next(random) | whole_rows) & line_starts(format) * 0xff;
    blocks *= format == FORMAT_RGB565 ? 0x01010101 : 0x0101;

    for (int y = 0; y < TILE_HEIGHT; y++) {
        for (int x = 0; x < TILE_WIDTH; x++) {
            uint32_t pixel = *tile_pixel(&tile, x, y);
            if (format == FORMAT_RGB565)
                pixel = top_bits(pixel);
            if (has_pixel(blocks, x, y))
                memcpy(want.start + start + y * pitch_bytes + x * pixel_size, &pixel, pixel_size);
        }
    }
    struct tile_source source = source_of_tile(&tile);
    kernels->store[format](got.start + start, pitch_bytes, &source, blocks);
    kernels->flush();
    assert_true(memcmp(got.start, want.start, got.end - got.start) == 0);
    guarded_destroy(got);
    guarded_destroy(want);
}

TEST(every_tier_stores_the_blocks_named_in_both_formats_at_any_alignment_and_pitch)
{
    static const size_t gaps[] = {0, 1, 2, 4, 8, 16, 32}; /* in pixels */
    struct random random = {3};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        struct kernels kernels = tier(caps[i]);
        for (size_t offset = 0; offset <= 32; offset++) {
            for (size_t gap = 0; gap < COUNT_OF(gaps); gap++) {
                check_store(&kernels, &random, 4 * offset, 4 * (64 + gaps[gap]), FORMAT_XRGB8888);
                check_store(&kernels, &random, 2 * offset, 2 * (64 + gaps[gap]), FORMAT_RGB565);
            }
        }
    }
}

static void check_rotations(struct kernels kernels, uint32_t *to, uint32_t *from)
{
    for (int i = 0; i < CELL_SIDE * CELL_SIDE; i++)
        from[i / 8 * TILE_STRIDE + i % 8] = 0x01030507u * (i + 1);
    for (int rotate = 0; rotate < ROTATION_COUNT; rotate++) {
        kernels.rotate[rotate](to, from);
        for (int i = 0; i < CELL_SIDE * CELL_SIDE; i++) {
            struct point at = {i % 8, i / 8};
            for (int quarter = 0; quarter <= rotate; quarter++)
                at = (struct point){7 - at.y, at.x};
            assert_int_equal(to[at.y * TILE_STRIDE + at.x], 0x01030507u * (i + 1));
        }
    }
}

TEST(every_tier_rotates_a_cell_clockwise_between_guard_pages)
{
    struct guarded memory = guarded_create(8192);
    uint32_t *first = (uint32_t *)memory.start,
             *last = (uint32_t *)memory.end - CELL_LAST_ROW - CELL_SIDE;
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        check_rotations(tier(caps[i]), first, last);
        check_rotations(tier(caps[i]), last, first);
    }
    guarded_destroy(memory);
}

TEST(a_cap_is_never_exceeded)
{
    assert_string_equal(tier("c").name, "c");
    assert_string_equal(tier("C").name, "c");
    assert_string_not_equal(tier("sse2").name, "avx2");
    assert_string_not_equal(tier("neon").name, "avx2");
    assert_string_equal(tier("").name, tier("avx2").name);
#ifdef KERNELS_X86
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        assert_string_equal(tier(NULL).name, "avx2");
#endif
}

TEST(the_128_bit_tier_of_this_processor_is_there_and_replaces_every_kernel)
{
#if defined(__x86_64__)
    const char *expected = "sse2";
#elif defined(__aarch64__)
    const char *expected = "neon";
#elif defined(__ARM_PCS_VFP)
    const char *expected = getauxval(AT_HWCAP) & HWCAP_ARM_NEON ? "neon" : "c";
#else
    const char *expected = "c";
    skip();
#endif
    struct kernels kernels = tier(expected), plain = tier("c");
    assert_string_equal(kernels.name, expected);
    assert_string_equal(tier("neon").name, expected);
    assert_null(kernels.paint_behind); /* only AVX2 has it */
    for (size_t at = 0; at < sizeof kernels; at += sizeof kernels.flush) {
        if (at == offsetof(struct kernels, paint_behind))
            continue;
        bool same = memcmp((char *)&kernels + at, (char *)&plain + at, sizeof kernels.flush) == 0;
        assert_int_equal(same, strcmp(expected, "c") == 0);
    }
}

#ifdef KERNELS_X86
TEST(painting_behind_changes_only_clear_pixels_and_tells_which_blocks_still_have_one)
{
    struct kernels kernels = tier("avx2");
    if (strcmp(kernels.name, "avx2") != 0)
        skip();
    struct random *random = &(struct random){0};
    struct tile_pixels got = {0}, want = {0}, source;
    for (block_set open = ALL_BLOCKS; open;) {
        randomize_opaque_tile(random, &source);
        struct keyed_blocks entry = {source_of_tile(&source), random_next(random)};
        block_set still_open = 0;
        for (int y = 0; y < TILE_HEIGHT; y++) {
            for (int x = 0; x < TILE_WIDTH; x++) {
                uint32_t *pixel = tile_pixel(&want, x, y);
                *tile_pixel(&source, x, y) *= random_between(random, 0, 1);
                if (*pixel == 0 && has_pixel(entry.blocks, x, y))
                    *pixel = *tile_pixel(&source, x, y);
                if (*pixel == 0)
                    still_open |= blocks_under((struct box){x, y, x + 1, y + 1});
            }
        }
        open = kernels.paint_behind(&got, &entry, 1, open);
        assert_int_equal(open, still_open);
        assert_true(memcmp(&got, &want, sizeof got) == 0);
    }
}
#endif

TEST(an_unknown_tier_is_refused_with_the_choices)
{
    struct kernels kernels;
    struct error error;
    assert_false(kernels_choose(&kernels, "mmx", &error));
    assert_int_equal(error.fault, FAULT_INPUT);
    assert_non_null(strstr(error.message, "KMSPRITE_CPU"));
    assert_non_null(strstr(error.message, "\"mmx\""));
    assert_non_null(strstr(error.message, "c, sse2, avx2 or neon"));
}

/* Random pixels that end at a guard page, or start at one. */
static uint32_t *random_source(struct random *random, struct guarded memory, int count)
{
    uint32_t *source =
        random_between(random, 0, 1) ? (uint32_t *)memory.end - count : (uint32_t *)memory.start;
    for (int i = 0; i < count; i++)
        source[i] = random_next(random);
    return source;
}

struct scaled {
    struct tile_pixels tile;
    uint32_t rows[4][TILE_WIDTH];
};

static void scale_at_random(struct kernels kernels, struct random *random, struct guarded memory,
                            struct scaled *scaled)
{
    int count = BLOCK_WIDTH * random_between(random, 1, TILE_COLUMNS),
        step = random_between(random, 1, 3);
    int32_t indices[TILE_WIDTH] = {0};
    uint8_t fractions[TILE_WIDTH] = {0};
    int16_t weights[TILE_WIDTH][4] = {0};
    for (int i = 0; i < count; i++) {
        indices[i] = i ? indices[i - 1] + random_between(random, 0, step) : 0;
        fractions[i] = random_between(random, 0, (1 << FRACTION_BITS) - 1);
        weights[i][0] = random_between(random, 0, 1 << WEIGHT_BITS);
        weights[i][1] = random_between(random, 0, (1 << WEIGHT_BITS) - weights[i][0]);
        weights[i][2] = (1 << WEIGHT_BITS) - weights[i][0] - weights[i][1];
    }
    const uint32_t *source = random_source(random, memory, indices[count - 1] + 1 + SCALE_PADDING);
    kernels.nearest_x(scaled->rows[0], source, indices, count);
    if (step == 1)
        kernels.lerp_x(scaled->rows[1], source, indices, fractions, count);
    kernels.average_x(scaled->rows[2], source, indices, (int16_t *)weights, 4,
                      count - random_between(random, 0, BLOCK_WIDTH - 1));
    source = random_source(random, memory, 3 * count);
    kernels.average_y(scaled->rows[3], source, count, weights[0], 3, count);
    kernels.lerp_y(tile_pixel(&scaled->tile, 0, 5), source, source + count, fractions[0], count);
}

TEST(every_tier_scales_as_plain_c_does)
{
    struct guarded memory = guarded_create(4096);
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct scaled expected = {0}, got = {0};
        scale_at_random(tier("c"), &(struct random){seed}, memory, &expected);
        scale_at_random(tier(caps[seed % COUNT_OF(caps)]), &(struct random){seed}, memory, &got);
        assert_memory_equal(&got, &expected, sizeof got);
    }
    guarded_destroy(memory);
}

TEST(every_tier_blends_the_blocks_named_of_a_tile_as_plain_c_does)
{
    struct random random = {5};
    for (int round = 0; round < 120; round++) {
        struct tile_pixels source, want, got;
        randomize_tile(&random, &want);
        got = want;
        for (int i = 0; i < TILE_WIDTH * TILE_HEIGHT; i++)
            *tile_pixel(&source, i % TILE_WIDTH, i / TILE_WIDTH) =
                premultiply(random_next(&random));
        block_set blocks = random_next(&random);
        uint32_t factor = round % 5 ? premultiply(random_next(&random)) : COLOR_WHITE;
        tier("c").blend[round % BLEND_COUNT](&want, &source, blocks, factor);
        tier(caps[round % COUNT_OF(caps)])
            .blend[round % BLEND_COUNT](&got, &source, blocks, factor);
        assert_true(memcmp(&got, &want, sizeof got) == 0);
    }
}

static void assert_mixed(const struct tile_pixels *got, const struct tile_pixels *from,
                         const struct tile_pixels *to, block_set blocks,
                         const struct tile_levels *levels)
{
    for (int y = 0; y < TILE_HEIGHT; y++) {
        for (int i = 0; i < TILE_WIDTH * 4; i++) {
            int x = i / 4;
            int level =
                has_pixel(blocks, x, y) ? levels->blocks[x / 8 * 8 + y / 4][y % 4][x % 8] : 0;
            int sum = ((uint8_t *)tile_pixel(from, 0, y))[i] * (255 - level) +
                      ((uint8_t *)tile_pixel(to, 0, y))[i] * level;
            if (((uint8_t *)tile_pixel(got, 0, y))[i] != (sum + 127) / 255)
                fail_msg("byte %d of row %d is wrong at level %d", i, y, level);
        }
    }
}

TEST(every_tier_mixes_the_blocks_named_to_the_nearest_level)
{
    struct random random = {6};
    for (int level = 0; level < 256; level++) {
        struct tile_pixels from, to, got;
        struct tile_levels same, varied;
        randomize_tile(&random, &from);
        randomize_tile(&random, &to);
        memset(tile_pixel(&from, 0, 0), 0xff, LINE_BYTES);
        memset(tile_pixel(&to, 0, 0), 0xff, LINE_BYTES);
        memset(&same, level, sizeof same);
        memcpy(&varied, tile_pixel(&to, 0, 1), sizeof varied);
        block_set blocks = random_next(&random) | 1;
        for (size_t i = 0; i < COUNT_OF(caps); i++) {
            got = from;
            tier(caps[i]).mix(&got, &to, blocks, level);
            assert_mixed(&got, &from, &to, blocks, &same);
            got = from;
            tier(caps[i]).mix_per_pixel(&got, &to, blocks, &varied);
            assert_mixed(&got, &from, &to, blocks, &varied);
        }
    }
}

TEST(every_tier_stores_a_mix_of_rows_as_it_mixes_tiles_at_any_alignment)
{
    struct random random = {7};
    for (int level = 0; level < 256; level += 5) {
        struct tile_pixels from, to, expected;
        _Alignas(LINE_BYTES) uint8_t row[(TILE_WIDTH + LINE_WIDTH) * sizeof(uint32_t)];
        randomize_tile(&random, &from);
        randomize_tile(&random, &to);
        expected = from;
        tier("c").mix(&expected, &to, ALL_BLOCKS, level);
        for (size_t i = 0; i < COUNT_OF(caps); i++) {
            struct kernels kernels = tier(caps[i]);
            uint8_t *start = row + level % 4 * sizeof(uint32_t);
            memset(row, 0, sizeof row);
            kernels.store_mix(start, tile_pixel(&from, 0, 0), tile_pixel(&to, 0, 0), TILE_WIDTH,
                              level);
            kernels.flush();
            assert_memory_equal(start, tile_pixel(&expected, 0, 0), TILE_WIDTH * sizeof(uint32_t));
            assert_int_equal(start[TILE_WIDTH * sizeof(uint32_t)], 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tier_occludes_and_paints_as_plain_c_at_all_widths_and_places),
        cmocka_unit_test(every_tier_fills_the_blocks_named_and_no_line_above_or_below_them),
        cmocka_unit_test(
            every_tier_stores_the_blocks_named_in_both_formats_at_any_alignment_and_pitch),
        cmocka_unit_test(every_tier_rotates_a_cell_clockwise_between_guard_pages),
        cmocka_unit_test(every_tier_copies_cells_of_any_width_side_by_side),
        cmocka_unit_test(every_tier_copies_the_blocks_named_and_no_others),
        cmocka_unit_test(every_tier_rounds_every_product_of_two_levels_as_plain_c_does),
        cmocka_unit_test(the_128_bit_tier_of_this_processor_is_there_and_replaces_every_kernel),
        cmocka_unit_test(a_cap_is_never_exceeded),
#ifdef KERNELS_X86
        cmocka_unit_test(
            painting_behind_changes_only_clear_pixels_and_tells_which_blocks_still_have_one),
#endif
        cmocka_unit_test(an_unknown_tier_is_refused_with_the_choices),
        cmocka_unit_test(every_tier_scales_as_plain_c_does),
        cmocka_unit_test(every_tier_blends_the_blocks_named_of_a_tile_as_plain_c_does),
        cmocka_unit_test(every_tier_mixes_the_blocks_named_to_the_nearest_level),
        cmocka_unit_test(every_tier_stores_a_mix_of_rows_as_it_mixes_tiles_at_any_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
