/* Scenes of text. It is rendered beforehand, so a frame's cost is that of showing it. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "text/text_render.h"

#define MAX_TEXTS 21

#define TICKER_FONT_SIZE 96
#define TICKER_TOP 920
#define TICKER_PIXELS_PER_FRAME 4

#define BOARD_FONT_SIZE 40
#define BOARD_MARGIN 40
#define BOARD_ROWS 20
#define BOARD_COLUMNS 4
#define BOARD_CELL ((struct size){460, 50})

struct lettering {
    struct budget budget;
    struct rendered_text *texts[MAX_TEXTS];
    int text_count;
    ARRAY(struct picture *) pictures; /* of all texts, in their order */
    size_t first_picture[MAX_TEXTS];
};

static struct lettering *lettering_create(int font_size, int count,
                                          void (*write)(char *text, size_t size, int index))
{
    struct error error;
    struct lettering *lettering = require(calloc(1, sizeof *lettering), "the texts");
    lettering->budget.limit_bytes = UINT64_MAX;
    lettering->text_count = count;
    struct font_library *library =
        require(font_library_create(&lettering->budget, &error), "the font library");
    struct text_style style = {
        .fonts = require(font_list_open(library, &(struct font_request){0}, &error), "the font"),
        .size = font_size,
        .color = COLOR_WHITE,
    };
    for (int i = 0; i < count; i++) {
        char words[256];
        write(words, sizeof words, i);
        struct rendered_text *text = lettering->texts[i] =
            require(text_render(&style, words, &lettering->budget, &error), "a text");
        lettering->first_picture[i] = lettering->pictures.count;
        for (size_t k = 0; k < text->pictures.count; k++)
            require(array_push(&lettering->pictures, text->pictures.items[k]) ? text : NULL,
                    "the texts");
    }
    font_library_destroy(library);
    return lettering;
}

static void lettering_destroy(struct lettering *lettering)
{
    for (int i = 0; i < lettering->text_count; i++)
        rendered_text_unref(lettering->texts[i]);
    free(lettering->pictures.items);
    free(lettering);
}

/* Adds a batch for one text, as a text layer does. */
static void add_text(const struct lettering *lettering, int index, struct point at,
                     struct draw_list *list)
{
    const struct rendered_text *text = lettering->texts[index];
    struct draw_batch batch = {.id = draw_batch_id(1, list->batches.count),
                               .pictures = lettering->pictures.items,
                               .picture_count = lettering->pictures.count,
                               .clip = rect_of_size(SCREEN_SIZE),
                               .tint = 0xffffff};
    size_t count = text->pictures.count;
    struct draw_item *items = require(draw_list_begin_batch(list, batch, count), "a draw list");
    for (size_t i = 0; i < count; i++)
        items[i] =
            (struct draw_item){at.x + text->places.items[i].x, at.y + text->places.items[i].y,
                               lettering->first_picture[index] + i, 0xff};
    draw_list_end_batch(list, count);
}

static void write_headline(char *text, size_t size, int index)
{
    (void)index;
    snprintf(text, size,
             "The next train to Harbour leaves from platform 12 at 7:45, and calls "
             "only at Market Square. Please mind the gap.");
}

static struct lettering *create_ticker(void)
{
    return lettering_create(TICKER_FONT_SIZE, 1, write_headline);
}

/* It starts again before its end comes into view, so it always spans the screen. */
static void draw_ticker(const struct lettering *lettering, struct draw_list *list, int64_t frame)
{
    int travel = lettering->texts[0]->size.width - SCREEN_WIDTH;
    add_text(lettering, 0, (struct point){-(frame * TICKER_PIXELS_PER_FRAME % travel), TICKER_TOP},
             list);
}

static void write_cell(char *text, size_t size, int index)
{
    static const char *const places[] = {"Harbour", "Market Square", "Airport", "Old Town Hall"};
    snprintf(text, size, "%02d:%02d %s", index, index * 37 % 60, places[index % COUNT_OF(places)]);
}

static struct lettering *create_board(void)
{
    return lettering_create(BOARD_FONT_SIZE, MAX_TEXTS, write_cell);
}

static void draw_board(const struct lettering *lettering, struct draw_list *list, int64_t frame)
{
    for (int cell = 0; cell < BOARD_ROWS * BOARD_COLUMNS; cell++)
        add_text(lettering, (cell + frame) % lettering->text_count,
                 (struct point){BOARD_MARGIN + cell % BOARD_COLUMNS * BOARD_CELL.width,
                                BOARD_MARGIN + cell / BOARD_COLUMNS * BOARD_CELL.height},
                 list);
}

const struct live_content ticker_content = {create_ticker, draw_ticker, lettering_destroy};
static const struct live_content board = {create_board, draw_board, lettering_destroy};

const struct scenario live_scenes[] = {
    {"ticker", .live = &ticker_content, .background = {{SCREEN_WIDTH, SCREEN_HEIGHT}, 1, false}},
    {"board", .live = &board},
};

const size_t live_scene_count = COUNT_OF(live_scenes);
