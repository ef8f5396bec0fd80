/* Every long step of a load asks often enough whether it is cancelled, and stops when it is. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "encode.h"
#include "image/button_background.h"
#include "image/decode.h"
#include "image/frame_set.h"
#include "image/map/map.h"
#include "image/map/tile_transform.h"
#include "temp_folder.h"
#include "text/text_render.h"
#include "unit.h"

#define SIDE 1024
#define SIZE ((struct size){SIDE, SIDE})
#define PIXELS ((size_t)SIDE * SIDE)

struct counter {
    size_t checks, cancel_at; /* the check with this number, from 1, is the first to say yes */
};

static bool count_check(void *context)
{
    struct counter *counter = context;
    return ++counter->checks >= counter->cancel_at;
}

/* Runs a step of a load, and frees what that made. */
typedef bool step_function(const void *input, struct budget *budget, struct error *error);

static size_t count_checks(step_function *step, const void *input, size_t cancel_at)
{
    struct counter counter = {0, cancel_at};
    struct budget budget = {.limit_bytes = 1 << 28, .cancel = {count_check, &counter}};
    struct error error = {0};
    bool done = step(input, &budget, &error);
    if (cancel_at == SIZE_MAX && !done)
        fail_msg("%s", error.message);
    if (cancel_at != SIZE_MAX) {
        assert_false(done);
        assert_int_equal(error.fault, FAULT_SYSTEM);
        assert_non_null(strstr(error.message, "interrupted"));
    }
    return counter.checks;
}

/*
 * `work` is the sum of the pixels or bytes in each pass that the step makes. The step must check
 * once for each CANCEL_POLL_WORK of them, less a sixteenth for rounding to rows. When it is
 * cancelled, at its start, its end or in between, it must fail and not go on to another check.
 */
static void assert_cancellable(step_function *step, const void *input, size_t work)
{
    size_t checks = count_checks(step, input, SIZE_MAX);
    assert_in_range(checks, work / CANCEL_POLL_WORK * 15 / 16, SIZE_MAX);
    for (size_t sixth = 0; sixth <= 6; sixth++) {
        size_t cancel_at = 1 + (checks - 1) * sixth / 6;
        assert_int_equal(count_checks(step, input, cancel_at), cancel_at);
    }
}

static bool decode(const void *file, struct budget *budget, struct error *error)
{
    struct bitmap bitmap;
    bool done =
        bitmap_decode(*(const struct bytes *)file, &(struct color_key){0}, &bitmap, budget, error);
    bitmap_finish(&bitmap, budget);
    assert_int_equal(budget->used_bytes, 0);
    return done;
}

TEST(decoding_can_be_cancelled_in_every_format)
{
    struct {
        struct bytes file;
        int passes;
    } cases[] = {{encode_png(SIZE), 1},        {encode_jpeg(SIZE, false), 1},
                 {encode_jpeg(SIZE, true), 5}, {encode_gif(SIZE, 1), 1},
                 {encode_bmp(SIZE, false), 1}, {encode_bmp(SIZE, true), 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_cancellable(decode, &cases[i].file, cases[i].passes * PIXELS);
        bytes_free(&cases[i].file);
    }
}

static bool load_frames(const void *request, struct budget *budget, struct error *error)
{
    struct frame_set frame_set;
    bool done = frame_set_load(&frame_set, request, budget, error);
    frame_set_finish(&frame_set);
    assert_true(done || budget->used_bytes == 0);
    return done;
}

TEST(keying_scaling_and_cutting_a_picture_can_be_cancelled)
{
    struct bytes png = encode_png(SIZE);
    const struct {
        struct frame_set_request request;
        int passes; /* with that of decoding */
    } cases[] = {
        {{.name = "moved and premultiplied"}, 3},
        {{.name = "keyed", .key = {KEY_IS_COLOR, COLOR_WHITE}}, 4},
        {{.name = "trimmed to nothing", .key = {.kind = KEY_IS_CORNER}}, 3},
        {{.name = "shrunk", .size = {1, 1}}, 2},
        {{.name = "resampled", .size = {SIDE - 1, SIDE}, .filter = FILTER_NEAREST}, 4},
        {{.name = "cut", .grid = {.frame = {16, 16}}}, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct frame_set_request request = cases[i].request;
        request.contents = png;
        assert_cancellable(load_frames, &request, cases[i].passes * PIXELS);
    }
    bytes_free(&png);
}

TEST(an_animation_of_many_small_frames_can_be_cancelled)
{
    struct frame_set_request request = {.name = "a",
                                        .contents = encode_gif((struct size){64, 64}, 256)};
    assert_cancellable(load_frames, &request, 2 * PIXELS); /* decoding, and making pictures */
    bytes_free(&request.contents);
}

/* Writes the file "text", with `middle` `count` times, and returns its length. */
static size_t write_text(const char *start, const char *middle, size_t count, const char *end)
{
    FILE *file = fopen("text", "w");
    assert_non_null(file);
    fputs(start, file);
    for (size_t i = 0; i < count; i++)
        fputs(middle, file);
    fputs(end, file);
    size_t length = ftell(file);
    assert_int_equal(fclose(file), 0);
    return length;
}

static bool read_text_file(const void *unused, struct budget *budget, struct error *error)
{
    (void)unused;
    struct bytes file;
    bool done = budget_read_file(budget, "text", &file, error);
    budget_release_file(budget, &file);
    assert_int_equal(budget->used_bytes, 0);
    return done;
}

TEST(reading_a_large_file_can_be_cancelled_every_256_kib)
{
    size_t length = write_text("", "0123456789abcdef", 1 << 18, "");
    assert_cancellable(read_text_file, NULL, length / 4);
}

#define SHEET_FRAME "{\"frame\": {\"x\": 0, \"y\": 0, \"w\": 16, \"h\": 16}, \"rotated\": true}"

TEST(parsing_and_cutting_a_sheet_can_be_cancelled)
{
    size_t length = write_text("{\"meta\": {\"image\": \"tiles.png\"}, \"frames\": [",
                               SHEET_FRAME ",", 4095, SHEET_FRAME "]}");
    assert_cancellable(load_frames, &(struct frame_set_request){.name = "text"},
                       length + 2 * PIXELS);
}

static bool load_map(const void *tiles, struct budget *budget, struct error *error)
{
    struct tile_map map;
    bool done =
        map_load(&map, &(struct map_request){.path = "text", .tiles = tiles}, budget, error);
    map_finish(&map);
    return done;
}

#define TMX_START                                                                                  \
    "<map width='1024' height='1024' tilewidth='16' tileheight='16'>"                              \
    "<tileset tilewidth='16' tileheight='16'><image source='tiles.png'/></tileset>"
#define TMX_LAYER(format) TMX_START "<layer width='1024' height='1024'><data " format ">"
#define TMX_END "</data></layer></map>"

/* Writes a map of PIXELS empty cells, as a zlib stream in base64. */
static void write_compressed_map(void)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t packed[8192] = {0};
    void *cells = calloc(PIXELS, sizeof(uint32_t));
    uLongf size = sizeof packed - 1;
    assert_int_equal(compress(packed, &size, cells, PIXELS * sizeof(uint32_t)), Z_OK);
    free(cells);
    char text[2 * sizeof packed] = "";
    for (size_t bit = 0; bit < 8 * size; bit += 6)
        text[bit / 6] = digits[(packed[bit / 8] << 8 | packed[bit / 8 + 1]) >> (10 - bit % 8) & 63];
    write_text(TMX_LAYER("encoding='base64' compression='zlib'"), text, 1, TMX_END);
}

/* The file is read with a check every 256 KiB, which counts as a quarter of its length. */
TEST(a_tiled_map_can_be_cancelled_in_every_encoding)
{
    size_t length = write_text(TMX_LAYER("encoding='csv'"), "1,", PIXELS, TMX_END);
    assert_cancellable(load_map, NULL, length / 4 + 2 * PIXELS);
    length = write_text(TMX_LAYER("encoding='base64'"), "AAAAAAAAAAAAAAAA", PIXELS / 3,
                        "AAAAAA==" TMX_END);
    assert_cancellable(load_map, NULL, length / 4 + length + PIXELS);
    write_compressed_map();
    assert_cancellable(load_map, NULL, 5 * PIXELS);
    length = write_text(
        "{\"width\": 1024, \"height\": 1024, \"tilewidth\": 1, \"tileheight\": 1, \"layers\": "
        "[{\"width\": 1024, \"height\": 1024, \"data\": [0",
        ",0", PIXELS - 1, "]}]}");
    assert_cancellable(load_map, NULL, 3 * length + 2 * PIXELS);
}

TEST(a_csv_map_can_be_cancelled)
{
    struct frame_set tiles;
    assert_true(frame_set_load(&tiles, &(struct frame_set_request){.name = "tiles.png"},
                               &(struct budget){.limit_bytes = 1 << 20}, &(struct error){0}));
    char row[2 * SIDE + 1] = "";
    for (int i = 0; i < 2 * SIDE; i++)
        row[i] = (char)(i == 2 * SIDE - 1 ? '\n' : "0,"[i % 2]);
    size_t length = write_text("", row, SIDE, "");
    assert_cancellable(load_map, &tiles, length + PIXELS);
    frame_set_finish(&tiles);
}

static bool transform_tile(const void *bitmap, struct budget *budget, struct error *error)
{
    struct tile_transform transform = {FLIP_DIAGONAL, rect_of_size(SIZE), 90};
    struct bitmap result;
    bool done = tile_transform_apply(&transform, bitmap, transform.box, FILTER_NEAREST, &result,
                                     budget, error);
    bitmap_finish(&result, budget);
    assert_int_equal(budget->used_bytes, 0);
    return done;
}

TEST(flipping_and_rotating_a_tile_can_be_cancelled)
{
    struct bitmap bitmap = {SIDE, SIDE, calloc(PIXELS, sizeof(color))};
    assert_cancellable(transform_tile, &bitmap, 3 * PIXELS);
    free(bitmap.pixels);
}

static bool draw_button(const void *unused, struct budget *budget, struct error *error)
{
    (void)unused;
    struct rounded_rect rect = button_background(&(struct button_style){0}, SIZE, false);
    struct picture *picture = rounded_rect_draw(&rect, budget, error);
    bool done = picture;
    picture_destroy(picture);
    return done;
}

TEST(drawing_a_button_can_be_cancelled)
{
    assert_cancellable(draw_button, NULL, 3 * PIXELS);
}

struct sized_text {
    const char *text;
    int size;
};

static bool draw_text(const void *input, struct budget *budget, struct error *error)
{
    const struct sized_text *text = input;
    struct font_library *library = font_library_create(budget, error);
    struct font_list *fonts = font_list_open(library, &(struct font_request){0}, error);
    struct text_style style = {fonts, text->size, .color = COLOR_WHITE};
    struct rendered_text *rendered = text_render(&style, text->text, budget, error);
    bool done = rendered;
    rendered_text_unref(rendered);
    font_library_destroy(library);
    assert_int_equal(budget->used_bytes, 0);
    return done;
}

TEST(a_long_or_large_text_can_be_cancelled)
{
    /* Spaces are laid out, but have no pixels. There must be a check for every 64 of them. */
    char spaces[1025] = "";
    memset(spaces, ' ', sizeof spaces - 1);
    assert_cancellable(draw_text, &(struct sized_text){spaces, 8},
                       (size_t)1024 / 64 * CANCEL_POLL_WORK);
    assert_cancellable(draw_text, &(struct sized_text){"WW", 1024}, PIXELS);
}

static int enter_folder(void **state)
{
    if (temp_folder_enter(state) != 0)
        return -1;
    struct bytes tiles = encode_png((struct size){16, 16});
    write_file("tiles.png", tiles);
    bytes_free(&tiles);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoding_can_be_cancelled_in_every_format),
        cmocka_unit_test(keying_scaling_and_cutting_a_picture_can_be_cancelled),
        cmocka_unit_test(an_animation_of_many_small_frames_can_be_cancelled),
        cmocka_unit_test(reading_a_large_file_can_be_cancelled_every_256_kib),
        cmocka_unit_test(parsing_and_cutting_a_sheet_can_be_cancelled),
        cmocka_unit_test(a_tiled_map_can_be_cancelled_in_every_encoding),
        cmocka_unit_test(a_csv_map_can_be_cancelled),
        cmocka_unit_test(flipping_and_rotating_a_tile_can_be_cancelled),
        cmocka_unit_test(drawing_a_button_can_be_cancelled),
        cmocka_unit_test(a_long_or_large_text_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, enter_folder, temp_folder_leave);
}
