/* Times a change of text, beside HarfBuzz and FreeType called directly with no glyph cache. */
#include <ft2build.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include "base/embed.h"
#include "base/random.h"
#include "bench.h"
#include "text/text_render.h"

EMBED(font_file, "assets/builtin/sans.ttf")

#define PAGE_BYTES 20000
#define SOAK_CHANGES 1000000

/* Each change takes the next of these texts. */
#define VERSIONS 16

struct text_case {
    const char *name;
    int size, lines, columns;
    bool is_cold; /* each change opens the font anew, so the cache is empty */
};

static const struct text_case text_cases[] = {
    {"20 characters at 48 px", 48, 1, 20, false},
    {"A page at 32 px", 32, 27, 118, false},
    {"A page at 20 px", 20, 43, 190, false},
    {"A first page at 32 px", 32, 27, 118, true},
};

struct text_run {
    const struct text_case *text_case;
    char texts[VERSIONS][PAGE_BYTES];
    unsigned changes;

    struct budget budget;
    struct font_library *library;
    struct text_style style;
    struct rendered_text *rendered;

    FT_Library freetype;
    FT_Face face;
    hb_font_t *shaper;
    hb_buffer_t *buffer;
    struct bitmap canvas;
};

static void write_text(const struct text_case *text_case, uint64_t seed, char *text)
{
    static const char *const words[] = {"The",    "next",    "train",    "to",   "Harbour",
                                        "leaves", "from",    "platform", "12,",  "at",
                                        "7:45",   "and",     "calls",    "only", "Market",
                                        "Square", "quickly", "Please",   "mind", "gap."};
    for (int line = 0; line < text_case->lines; line++) {
        char *end = text + text_case->columns;
        while (text < end)
            text += sprintf(text, "%s ", words[(seed = mix_bits(seed + 1)) % COUNT_OF(words)]);
        text = end;
        *text++ = '\n';
    }
    text[-1] = '\0';
}

static void open_library(struct text_run *run)
{
    struct error error;
    font_library_destroy(run->library);
    run->library = require(font_library_create(&run->budget, &error), "the font library");
    run->style.fonts =
        require(font_list_open(run->library, &(struct font_request){0}, &error), "the font");
}

static void show_text(struct text_run *run, const char *text)
{
    struct error error;
    struct rendered_text *rendered = text_render(&run->style, text, &run->budget, &error);
    rendered_text_unref(run->rendered);
    run->rendered = require(rendered, "the text");
}

static void change_ours(void *context)
{
    struct text_run *run = context;
    if (run->text_case->is_cold)
        open_library(run);
    show_text(run, run->texts[run->changes++ % VERSIONS]);
}

static void draw_peer_glyph(struct text_run *run, uint32_t glyph, int pen, int baseline)
{
    FT_GlyphSlot slot = run->face->glyph;
    FT_Load_Glyph(run->face, glyph,
                  run->style.size < 32 ? FT_LOAD_TARGET_LIGHT : FT_LOAD_NO_HINTING);
    FT_Outline_Translate(&slot->outline, pen % SUBPIXELS, 0);
    FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL);
    struct rect box = {pen / SUBPIXELS + slot->bitmap_left, baseline - slot->bitmap_top,
                       slot->bitmap.width, slot->bitmap.rows};
    struct rect part = rect_intersect(box, rect_of_size(bitmap_size(&run->canvas)));
    for (int y = part.y; y < part.y + part.height; y++) {
        const uint8_t *coverage = slot->bitmap.buffer + (ptrdiff_t)(y - box.y) * slot->bitmap.pitch;
        color *row = bitmap_row(&run->canvas, y);
        for (int x = part.x; x < part.x + part.width; x++)
            row[x] = min64((row[x] >> 24) + coverage[x - box.x], 0xff) * 0x01010101u;
    }
}

static void change_peers(void *context)
{
    struct text_run *run = context;
    const struct text_case *text_case = run->text_case;
    const char *line = run->texts[run->changes++ % VERSIONS];
    const FT_Size_Metrics *metrics = &run->face->size->metrics;
    memset(run->canvas.pixels, 0, bitmap_bytes(bitmap_size(&run->canvas)));
    for (int i = 0; i < text_case->lines; i++, line += text_case->columns + 1) {
        hb_buffer_clear_contents(run->buffer);
        hb_buffer_add_utf8(run->buffer, line, text_case->columns, 0, -1);
        hb_buffer_guess_segment_properties(run->buffer);
        hb_shape(run->shaper, run->buffer, NULL, 0);
        unsigned count;
        const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(run->buffer, &count);
        const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(run->buffer, NULL);
        for (int k = 0, pen = 0; k < (int)count; pen += positions[k++].x_advance)
            draw_peer_glyph(run, glyphs[k].codepoint, pen + positions[k].x_offset,
                            (metrics->ascender + i * metrics->height) / SUBPIXELS);
    }
}

static void open_peers(struct text_run *run)
{
    struct bytes file = font_file();
    int size = run->style.size;
    FT_Init_FreeType(&run->freetype);
    FT_New_Memory_Face(run->freetype, file.data, file.size, 0, &run->face);
    FT_Set_Pixel_Sizes(require(run->face, "the font"), 0, size);
    hb_blob_t *blob =
        hb_blob_create((const char *)file.data, file.size, HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, 0);
    run->shaper = hb_font_create(face);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    hb_font_set_scale(run->shaper, size * SUBPIXELS, size * SUBPIXELS);
    run->buffer = hb_buffer_create();
    struct size canvas = {min64(run->text_case->columns * size * 2 / 3, SCREEN_WIDTH),
                          run->text_case->lines * run->face->size->metrics.height / SUBPIXELS};
    run->canvas = (struct bitmap){canvas.width, canvas.height,
                                  require(malloc(bitmap_bytes(canvas)), "the canvas")};
}

static struct text_run *text_run_create(const struct text_case *text_case)
{
    struct text_run *run = require(calloc(1, sizeof *run), "the texts");
    run->text_case = text_case;
    run->budget.limit_bytes = UINT64_MAX;
    run->style = (struct text_style){
        .size = text_case->size, .color = COLOR_WHITE, .wrap_width = SCREEN_WIDTH};
    for (int i = 0; i < VERSIONS; i++)
        write_text(text_case, i, run->texts[i]);
    open_library(run);
    open_peers(run);
    return run;
}

static void text_run_destroy(struct text_run *run)
{
    rendered_text_unref(run->rendered);
    font_library_destroy(run->library);
    hb_buffer_destroy(run->buffer);
    hb_font_destroy(run->shaper);
    FT_Done_FreeType(run->freetype);
    free(run->canvas.pixels);
    free(run);
}

static double ink_of(const uint32_t *pixels, struct size size, int stride)
{
    uint64_t sum = 0;
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            sum += pixels[(size_t)y * stride + x] >> 24;
    return (double)sum;
}

/* Exits unless both draw the same number of lines, and the same amount of ink to within 1%. */
static void check_agreement(struct text_run *run)
{
    change_ours(run);
    run->changes--;
    change_peers(run);
    double ours = 0,
           theirs = ink_of(run->canvas.pixels, bitmap_size(&run->canvas), run->canvas.width);
    for (size_t i = 0; i < run->rendered->pictures.count; i++) {
        const struct picture *picture = run->rendered->pictures.items[i];
        ours += ink_of(picture->pixels, rect_size(picture->box), picture->stride);
    }
    if (run->rendered->size.height == run->canvas.height && fabs(ours - theirs) < theirs / 100)
        return;
    fprintf(stderr, "bench: %s: kmsprite and its peer drew different texts\n",
            run->text_case->name);
    exit(FAULT_SYSTEM);
}

static void print_text_row(const struct method *method, const struct text_case *text_case)
{
    struct text_run *run = text_run_create(text_case);
    check_agreement(run);
    struct timed_case cases[] = {{.step = change_peers, .context = run},
                                 {.step = change_ours, .context = run}};
    time_cases(method, cases, COUNT_OF(cases), CLOCK_THREAD_CPUTIME_ID);
    printf("| %-22s | %10d | %9.4f | %9.4f | %7.2f |\n", text_case->name,
           text_case->lines * text_case->columns, cases[0].figure_ms, cases[1].figure_ms,
           cases[0].figure_ms / cases[1].figure_ms);
    text_run_destroy(run);
}

void print_text(const struct method *method)
{
    print_title(method, "Text", "change");
    printf("| %-22s | Characters | %9s | %9s | %7s |\n", "Change", "No cache", "kmsprite", "Ratio");
    printf("|------------------------|-----------:|----------:|----------:|--------:|\n");
    for (size_t i = 0; i < COUNT_OF(text_cases); i++)
        print_text_row(method, &text_cases[i]);
}

/* The texts have more glyphs and phases than the cache holds, so it keeps evicting. */
void print_text_memory(void)
{
    static const struct text_case counter = {"counter", 48, 1, 20, false};
    struct text_run *run = text_run_create(&counter);
    printf("\n| Changes of text | kB of heap |\n|----------------:|-----------:|\n");
    size_t before = heap_bytes();
    for (int change = 1, next_row = 1000; change <= SOAK_CHANGES; change++) {
        char text[32];
        uint64_t bits = mix_bits(change);
        snprintf(text, sizeof text, "%d %c%c", change, '!' + (int)(bits % 94),
                 '!' + (int)(bits / 94 % 94));
        show_text(run, text);
        if (change == next_row) {
            printf("| %15d | %10.0f |\n", change, (double)(heap_bytes() - before) / 1000);
            next_row *= 10;
        }
    }
    text_run_destroy(run);
}
