#include "image/hud_font.h"

#include <stdlib.h>
#include <string.h>

enum {
    GLYPH_WIDTH = 5,
    GLYPH_HEIGHT = 9,
    CELL_WIDTH = GLYPH_WIDTH + 1,
    TOP_MARGIN = 3,
    CELL_HEIGHT = TOP_MARGIN + GLYPH_HEIGHT + 1,
    GLYPHS_PER_BAND = 12,
};

#define INK 0xfff2f5faU
#define BACKING 0xd0141a26U

static const char characters[HUD_GLYPH_COUNT + 1] = " 0123456789CDFLPSTaegimnoprstu.:|_";

static const char *const bands[][GLYPH_HEIGHT] = {
    {
        "..... .###. ..#.. .###. ####. #..#. ##### .###. ##### .###. .###. .####",
        "..... #...# .##.. #...# ....# #..#. #.... #.... ....# #...# #...# #....",
        "..... #...# #.#.. ....# ....# #..#. #.... #.... ...#. #...# #...# #....",
        "..... #.#.# ..#.. ..##. .###. #..#. ####. ####. ...#. .###. .#### #....",
        "..... #...# ..#.. .#... ....# ##### ....# #...# ..#.. #...# ....# #....",
        "..... #...# ..#.. #.... ....# ...#. ....# #...# ..#.. #...# ....# #....",
        "..... .###. ##### ##### ####. ...#. ####. .###. ..#.. .###. .###. .####",
        "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",
        "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",
    },
    {
        "####. ##### #.... ####. .#### ##### ..... ..... ..... ..#.. ..... .....",
        "#...# #.... #.... #...# #.... ..#.. ..... ..... ..... ..... ..... .....",
        "#...# #.... #.... #...# #.... ..#.. .###. .###. .#### .##.. ####. ####.",
        "#...# ####. #.... #...# .###. ..#.. ....# #...# #...# ..#.. #.#.# #...#",
        "#...# #.... #.... ####. ....# ..#.. .#### ##### #...# ..#.. #.#.# #...#",
        "#...# #.... #.... #.... ....# ..#.. #...# #.... #...# ..#.. #.#.# #...#",
        "####. #.... ##### #.... ####. ..#.. .#### .#### .#### .###. #.#.# #...#",
        "..... ..... ..... ..... ..... ..... ..... ..... ....# ..... ..... .....",
        "..... ..... ..... ..... ..... ..... ..... ..... .###. ..... ..... .....",
    },
    {
        "..... ..... ..... ..... .#... ..... ..... ..... ..#.. .....",
        "..... ..... ..... ..... .#... ..... ..... ..... ..#.. .....",
        ".###. ####. #.### .#### ####. #...# ..... .##.. ..#.. .....",
        "#...# #...# ##... #.... .#... #...# ..... .##.. ..#.. .....",
        "#...# #...# #.... .###. .#... #...# ..... ..... ..#.. .....",
        "#...# #...# #.... ....# .#... #...# .##.. .##.. ..#.. .....",
        ".###. ####. #.... ####. ..### .#### .##.. .##.. ..#.. .....",
        "..... #.... ..... ..... ..... ..... ..... ..... ..#.. #####",
        "..... #.... ..... ..... ..... ..... ..... ..... ..... .....",
    },
};

static bool has_dot(int glyph, int x, int y)
{
    return x < GLYPH_WIDTH && y >= 0 && y < GLYPH_HEIGHT &&
           bands[glyph / GLYPHS_PER_BAND][y][glyph % GLYPHS_PER_BAND * CELL_WIDTH + x] == '#';
}

bool hud_font_init(struct hud_font *font, int dot)
{
    struct size cell = {CELL_WIDTH * dot, CELL_HEIGHT * dot};
    *font = (struct hud_font){.cell = cell};
    struct bitmap bitmap = {cell.width, cell.height,
                            calloc(cell.width, cell.height * sizeof(color))};
    bool done = bitmap.pixels;
    for (int glyph = 0; done && glyph < HUD_GLYPH_COUNT; glyph++) {
        for (int y = 0; y < cell.height; y++)
            for (int x = 0; x < cell.width; x++)
                bitmap_row(&bitmap, y)[x] =
                    has_dot(glyph, x / dot, y / dot - TOP_MARGIN) ? INK : BACKING;
        font->glyphs[glyph] = picture_create(&bitmap, rect_of_size(cell), (struct point){0});
        done = font->glyphs[glyph];
    }
    free(bitmap.pixels);
    return done;
}

void hud_font_finish(struct hud_font *font)
{
    for (int glyph = 0; glyph < HUD_GLYPH_COUNT; glyph++)
        picture_destroy(font->glyphs[glyph]);
}

int hud_font_glyph(char character)
{
    const char *found = character ? strchr(characters, character) : NULL;
    return found ? found - characters : 0;
}
