#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "allocations.h"
#include "base/array.h"
#include "base/embed.h"
#include "temp_folder.h"
#include "text/font_list.h"
#include "text/font_private.h"

#include FT_OUTLINE_H

EMBED(sans, "assets/builtin/sans.ttf")

#define DEJAVU "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
#define EMOJI "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"

static struct budget budget;
static struct font_library *library;
static struct error error;

static int set_up(void **state)
{
    (void)state;
    budget = (struct budget){.limit_bytes = 1 << 28};
    library = font_library_create(&budget, &error);
    return library ? 0 : -1;
}

static int tear_down(void **state)
{
    (void)state;
    font_library_destroy(library);
    return budget.used_bytes == 0 ? 0 : -1;
}

static struct font_list *open_list(struct font_request request)
{
    struct font_list *list = font_list_open(library, &request, &error);
    if (!list)
        fail_msg("%s", error.message);
    return list;
}

static struct font *open_font(const char *names)
{
    return font_list_primary(open_list((struct font_request){.names = names}));
}

static struct glyph_request request_for(struct font *font, uint32_t character, int size)
{
    return (struct glyph_request){font, font_glyph(font, character), size, .antialias = true};
}

static struct glyph_bitmap get(struct glyph_request request)
{
    struct rect box;
    struct glyph_bitmap bitmap = {0};
    if (!glyph_measure(&request, &box, &error) || !glyph_get(&request, &bitmap, &error))
        fail_msg("%s", error.message);
    assert_memory_equal(&box, &bitmap.box, sizeof box);
    return bitmap;
}

static FT_Face open_reference(FT_Library *freetype)
{
    FT_Face face;
    assert_int_equal(FT_Init_FreeType(freetype), 0);
    assert_int_equal(FT_New_Memory_Face(*freetype, sans().data, sans().size, 0, &face), 0);
    return face;
}

static void load_reference(FT_Face face, uint32_t character, int size)
{
    FT_Set_Pixel_Sizes(face, 0, size);
    assert_int_equal(
        FT_Load_Char(face, character, size < 32 ? FT_LOAD_TARGET_LIGHT : FT_LOAD_NO_HINTING), 0);
}

TEST(the_built_in_font_is_spaced_exactly_as_freetype_spaces_it)
{
    static const char text[] = "AVATAR Today, LYWA. r.T-y 1474 fj";
    FT_Library freetype;
    FT_Face face = open_reference(&freetype);
    hb_buffer_t *buffer = hb_buffer_create();
    for (int size = 1; size <= 300; size++) {
        hb_buffer_reset(buffer);
        hb_buffer_add_utf8(buffer, text, -1, 0, -1);
        hb_buffer_guess_segment_properties(buffer);
        hb_shape(font_shaper(open_font(NULL), size, &error), buffer, NULL, 0);
        const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
        for (int i = 0, ours = 0, theirs = 0; text[i]; i++) {
            assert_int_equal(ours + positions[i].x_offset, theirs);
            load_reference(face, text[i], size);
            FT_Vector kerning;
            FT_Get_Kerning(face, face->glyph->glyph_index, FT_Get_Char_Index(face, text[i + 1]),
                           FT_KERNING_UNFITTED, &kerning);
            theirs += face->glyph->linearHoriAdvance / 1024 + kerning.x;
            ours += positions[i].x_advance;
        }
    }
    hb_buffer_destroy(buffer);
    FT_Done_FreeType(freetype);
}

TEST(a_cached_glyph_has_freetypes_pixels_at_every_phase)
{
    FT_Library freetype;
    FT_Face face = open_reference(&freetype);
    for (int i = 0; i < 4 * SUBPIXELS; i++) {
        struct glyph_request request = request_for(open_font(NULL), 'g', i % 2 ? 31 : 32);
        request.phase = (struct point){i / 2 % SUBPIXELS, i % 5};
        struct glyph_bitmap ours = get(request);
        uint8_t theirs[32 * 48] = {0};
        struct rect box = ours.box;
        load_reference(face, 'g', request.size);
        FT_Outline_Translate(&face->glyph->outline, request.phase.x - box.x * SUBPIXELS,
                             (box.y + box.height) * SUBPIXELS - request.phase.y);
        FT_Outline_Get_Bitmap(freetype, &face->glyph->outline,
                              &(FT_Bitmap){box.height, box.width, box.width, theirs, 256,
                                           .pixel_mode = FT_PIXEL_MODE_GRAY});
        assert_memory_equal(ours.coverage, theirs, (size_t)box.width * box.height);
    }
    FT_Done_FreeType(freetype);
}

TEST(the_cache_keeps_to_its_bound_and_keeps_what_is_in_use)
{
    struct font *font = open_font(NULL);
    size_t drawn = 0;
    get(request_for(font, 'x', 20));
    for (int i = 0; drawn < (size_t)4 * GLYPH_CACHE_BYTES; i++) {
        struct rect box = get(request_for(font, 'A' + i % 26, 200 + i / 26)).box;
        drawn += (size_t)box.width * box.height;
        assert_in_range(font_library_cache_bytes(library), min64(drawn, GLYPH_CACHE_BYTES * 9 / 10),
                        GLYPH_CACHE_BYTES);
        allocations_reset();
        get(request_for(font, 'x', 20));
        assert_int_equal(allocations_count(), 0);
    }
}

TEST(a_huge_glyph_is_measured_without_pixels_and_refused_over_the_limit)
{
    struct glyph_request request = request_for(open_font(NULL), 'W', MAX_FONT_SIZE);
    struct rect box;
    budget.limit_bytes = 1 << 20;
    assert_true(glyph_measure(&request, &box, &error));
    assert_true(box.width * box.height > GLYPH_CACHE_BYTES);
    assert_false(glyph_get(&request, &(struct glyph_bitmap){0}, &error));
    assert_non_null(strstr(error.message, "--max-memory"));
    assert_in_range(font_library_cache_bytes(library), 1, 10000);
}

static int alpha_at(struct glyph_bitmap bitmap, int x, int y)
{
    if (!rect_contains(bitmap.box, (struct point){x, y}))
        return 0;
    int at = (y - bitmap.box.y) * bitmap.box.width + x - bitmap.box.x;
    return bitmap.coverage ? bitmap.coverage[at] : (int)(bitmap.colors[at] >> 24);
}

/* Pixels well within the radius of the glyph must be covered, and those well beyond it clear. */
static void assert_outline(struct glyph_request request, int radius)
{
    struct glyph_bitmap plain = get(request);
    ARRAY(struct point) solid = {0};
    for (int y = plain.box.y; y < plain.box.y + plain.box.height; y++)
        for (int x = plain.box.x; x < plain.box.x + plain.box.width; x++)
            assert_true(alpha_at(plain, x, y) < 128 || array_push(&solid, (struct point){x, y}));
    request.outline = radius * SUBPIXELS;
    struct glyph_bitmap grown = get(request);
    for (int y = grown.box.y - 2; y < grown.box.y + grown.box.height + 2; y++)
        for (int x = grown.box.x - 2; x < grown.box.x + grown.box.width + 2; x++) {
            int nearest = INT_MAX;
            for (size_t i = 0; i < solid.count; i++) {
                int dx = solid.items[i].x - x, dy = solid.items[i].y - y;
                nearest = min64(nearest, dx * dx + dy * dy);
            }
            if (sqrt(nearest) < radius - 1.5)
                assert_int_equal(alpha_at(grown, x, y), 255);
            if (sqrt(nearest) > radius + 2.5)
                assert_int_equal(alpha_at(grown, x, y), 0);
        }
    free(solid.items);
}

TEST(an_outline_covers_what_is_within_its_width_and_has_no_holes)
{
    static const uint32_t characters[] = {'.', 'i', 'o', 'e', '8', '%', 'A', '@', 0xb0};
    for (int radius = 2; radius <= 18; radius *= 3) {
        for (size_t i = 0; i < COUNT_OF(characters); i++) {
            assert_outline(request_for(open_font(NULL), characters[i], 40), radius);
            assert_outline(request_for(open_font(DEJAVU), characters[i], 40), radius);
        }
        assert_outline(request_for(open_font(EMOJI), 0x2b55, 30), radius);
    }
}

TEST(without_antialiasing_each_pixel_is_covered_or_clear)
{
    const struct glyph_request requests[] = {request_for(open_font(NULL), 'S', 12),
                                             request_for(open_font(NULL), 'S', 50),
                                             request_for(open_font(EMOJI), 0x2615, 30)};
    for (size_t i = 0; i < 2 * COUNT_OF(requests); i++) {
        struct glyph_request request = requests[i / 2];
        request.antialias = false;
        request.outline = i % 2 * 100;
        struct glyph_bitmap bitmap = get(request);
        struct rect box = bitmap.box;
        int covered = 0;
        for (int at = 0; at < box.width * box.height; at++) {
            int alpha = alpha_at(bitmap, box.x + at % box.width, box.y + at / box.width);
            assert_true(alpha == 0 || alpha == 255);
            covered += alpha == 255;
        }
        assert_true(covered > box.height);
    }
}

TEST(the_missing_box_is_hollow_and_fits_its_advance_in_any_font)
{
    for (int size = 8; size < 100; size++) {
        struct glyph_bitmap bitmap = get((struct glyph_request){
            open_font(size % 2 ? EMOJI : NULL), GLYPH_MISSING_BOX, size, .antialias = true});
        struct rect box = bitmap.box;
        assert_int_equal(alpha_at(bitmap, box.x, box.y), 255);
        assert_int_equal(alpha_at(bitmap, box.x + box.width / 2, box.y + box.height / 2), 0);
        assert_true((box.x + box.width) * SUBPIXELS <= font_missing_advance(size));
    }
}

/* The cluster ends at its first 0. */
static const char *found_in(const char *names, const uint32_t *cluster)
{
    size_t length = 0;
    while (cluster[length])
        length++;
    struct font *font;
    assert_true(font_list_find(open_list((struct font_request){.names = names}), cluster, length,
                               &font, &error));
    return font ? font_name(font) : "none";
}

#define FOUND_IN(names, ...) found_in(names, (const uint32_t[]){__VA_ARGS__, 0})

TEST(a_cluster_takes_the_first_font_that_can_draw_it)
{
    assert_string_equal(FOUND_IN(DEJAVU "," EMOJI, 0x2615), DEJAVU);
    assert_string_equal(FOUND_IN(EMOJI "," DEJAVU, 0x2615), EMOJI);
    assert_string_equal(FOUND_IN(EMOJI, 'a'), "the built-in font");
    assert_string_equal(FOUND_IN(NULL, 'e', 0x301), "the built-in font");
    assert_string_equal(FOUND_IN(NULL, 0x212b), "the built-in font"); /* decomposes to U+00C5 */
    assert_string_equal(FOUND_IN(NULL, 0x2009), "the built-in font"); /* a thin space */
    assert_string_equal(FOUND_IN(NULL, 'a', 0x200d), "the built-in font");
    assert_null(font_library_installed(library, 0));
}

TEST(a_variation_selector_chooses_between_colour_and_plain_fonts)
{
    assert_string_equal(FOUND_IN(DEJAVU "," EMOJI, 0x2764, 0xfe0f), EMOJI);
    assert_string_equal(FOUND_IN(EMOJI "," DEJAVU, 0x2764, 0xfe0e), DEJAVU);
    assert_string_equal(FOUND_IN(DEJAVU, 0x2764, 0xfe0f), DEJAVU);
}

#ifdef HAVE_FONTCONFIG
TEST(installed_fonts_show_emoji_in_colour_and_other_signs_plain)
{
    assert_string_equal(FOUND_IN(NULL, 0x2615), EMOJI);
    assert_string_equal(FOUND_IN(NULL, 0x2764, 0xfe0f), EMOJI);
    assert_string_equal(FOUND_IN(NULL, '1', 0xfe0f, 0x20e3), EMOJI);
    assert_string_equal(FOUND_IN(NULL, 0x1f1eb, 0x1f1ee), EMOJI);
    assert_string_not_equal(FOUND_IN(NULL, 0x2764), EMOJI);
    assert_string_not_equal(FOUND_IN(NULL, 0x2615, 0xfe0e), EMOJI);
    assert_string_equal(FOUND_IN(NULL, 0x10fffd), "none");
}
#endif

TEST(a_file_is_read_once_and_may_then_be_cut_short)
{
    write_file("own.ttf", sans());
    struct font *font = open_font("own.ttf");
    open_list((struct font_request){"./own.ttf", .weight = 700});
    assert_int_equal(budget.used_bytes, sans().size);
    assert_int_equal(truncate("own.ttf", 0), 0);
    struct glyph_bitmap ours = get(request_for(font, 'Q', 40));
    struct glyph_bitmap built_in = get(request_for(open_font(NULL), 'Q', 40));
    assert_memory_equal(ours.coverage, built_in.coverage, (size_t)ours.box.width * ours.box.height);
}

TEST(a_font_that_is_cut_short_is_refused_or_drawn)
{
    int refused = 0;
    for (size_t size = 0; size < sans().size; size += size / 4 + 7) {
        write_file("cut.ttf", (struct bytes){sans().data, size});
        struct font_library *own = font_library_create(&budget, &error);
        struct font_list *list =
            font_list_open(own, &(struct font_request){.names = "cut.ttf"}, &error);
        struct glyph_request request = {list ? font_list_primary(list) : NULL, 40, 20,
                                        .antialias = true};
        if (!list || !glyph_get(&request, &(struct glyph_bitmap){0}, &error)) {
            assert_non_null(strstr(error.message, "cut.ttf"));
            refused++;
        }
        font_library_destroy(own);
    }
    assert_true(refused > 10);
}

static bool use_fonts(struct font_library *own)
{
    static const uint32_t characters[] = {'a', 0x2615};
    struct font_list *list =
        font_list_open(own, &(struct font_request){DEJAVU "," EMOJI, .lang = "en"}, &error);
    for (size_t i = 0; list && i < 2 * COUNT_OF(characters); i++) {
        struct font *font;
        if (!font_list_find(list, (uint32_t[]){characters[i / 2], 0xfe0f}, 2, &font, &error))
            return false;
        struct glyph_request request = request_for(font, characters[i / 2], 20);
        request.outline = i % 2 * SUBPIXELS;
        if (!glyph_get(&request, &(struct glyph_bitmap){0}, &error))
            return false;
    }
    return list;
}

TEST(any_allocation_may_fail)
{
    for (size_t n = 1;; n++) {
        allocations_fail_nth(n);
        struct font_library *own = font_library_create(&budget, &error);
        bool done = own && use_fonts(own), has_failed = allocations_failed();
        font_library_destroy(own);
        allocations_reset();
        assert_int_equal(budget.used_bytes, 0);
        assert_int_equal(done, !has_failed);
        if (done)
            break;
        assert_int_equal(error.fault, FAULT_SYSTEM);
    }
}

#define FONT_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FONT_TEST(the_built_in_font_is_spaced_exactly_as_freetype_spaces_it),
        FONT_TEST(a_cached_glyph_has_freetypes_pixels_at_every_phase),
        FONT_TEST(the_cache_keeps_to_its_bound_and_keeps_what_is_in_use),
        FONT_TEST(a_huge_glyph_is_measured_without_pixels_and_refused_over_the_limit),
        FONT_TEST(an_outline_covers_what_is_within_its_width_and_has_no_holes),
        FONT_TEST(without_antialiasing_each_pixel_is_covered_or_clear),
        FONT_TEST(the_missing_box_is_hollow_and_fits_its_advance_in_any_font),
        FONT_TEST(a_cluster_takes_the_first_font_that_can_draw_it),
        FONT_TEST(a_variation_selector_chooses_between_colour_and_plain_fonts),
#ifdef HAVE_FONTCONFIG
        FONT_TEST(installed_fonts_show_emoji_in_colour_and_other_signs_plain),
#endif
        FONT_TEST(a_file_is_read_once_and_may_then_be_cut_short),
        FONT_TEST(a_font_that_is_cut_short_is_refused_or_drawn),
        FONT_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, temp_folder_enter, temp_folder_leave);
}
