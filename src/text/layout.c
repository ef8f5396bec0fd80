#include "text/layout.h"

#include <stdlib.h>

#include "text/characters.h"

/* A line while it is being set. */
struct setter {
    struct layout *layout;
    const struct text_style *style;
    struct error *error;
    int pen;
    uint32_t letter;     /* the last glyph that was no mark, or 0 */
    struct rect cluster; /* its ink, with that of its marks */
};

struct rect pixels_touched(struct rect fine)
{
    if (rect_is_empty(fine))
        return (struct rect){0};
    int x = floor_div(fine.x, SUBPIXELS), y = floor_div(fine.y, SUBPIXELS);
    return (struct rect){x, y, floor_div(fine.x + fine.width - 1, SUBPIXELS) + 1 - x,
                         floor_div(fine.y + fine.height - 1, SUBPIXELS) + 1 - y};
}

static bool fail_missing(const struct font *font, uint32_t character, struct error *error)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int tail = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    char utf8[5] = {(char)(leads[tail] | character >> 6 * tail)};
    for (int i = 1; i <= tail; i++)
        utf8[i] = (char)(0x80 | (character >> 6 * (tail - i) & 0x3f));
    return fail_input(error, "%s has no \"%s\" (U+%04X); set font = a file that has it",
                      font_name(font), utf8, character);
}

static bool fail_too_large(struct error *error)
{
    return fail_input(error,
                      "the text is over the limit of %d pixels; shorten it, or lower font-size",
                      MAX_TEXT_SIDE);
}

static bool find_glyph(const struct text_style *style, uint32_t character, uint32_t *glyph,
                       struct error *error)
{
    const struct font *font = style->font;
    *glyph = font_glyph(font, character);
    if (!*glyph && character_is_space(character))
        *glyph = font_glyph(font, ' ');
    if (*glyph)
        return true;
    *glyph = font_glyph(font, '?');
    return style->lenient || fail_missing(font, character, error);
}

/* Over or under the middle of the letter, and clear of it and of earlier marks. */
static struct point place_mark(const struct setter *setter, struct rect mark)
{
    struct rect cluster = setter->cluster;
    int em = setter->style->size * SUBPIXELS, gap = em / 16;
    struct point pen = {cluster.x + cluster.width / 2 - mark.x - mark.width / 2, 0};
    if (mark.y + mark.height < -em * 2 / 5)
        pen.y = min64(0, cluster.y - gap - mark.y - mark.height);
    else if (mark.y > 0)
        pen.y = max64(0, cluster.y + cluster.height + gap - mark.y);
    return pen;
}

static bool set_character(struct setter *setter, uint32_t character)
{
    struct font *font = setter->style->font;
    struct placed_glyph placed;
    struct {
        int advance;
        struct rect ink;
    } metrics;
    if (character_is_invisible(character))
        return true;
    if (!find_glyph(setter->style, character, &placed.glyph, setter->error) ||
        !glyph_measure(
            &(struct glyph_request){font, placed.glyph, setter->style->size, .antialias = true},
            &metrics.ink, setter->error))
        return false;
    hb_font_t *shaper = font_shaper(font, setter->style->size, setter->error);
    if (!shaper)
        return false;
    metrics.advance = hb_font_get_glyph_h_advance(shaper, placed.glyph);
    struct rect box = metrics.ink;
    if (!rect_is_empty(box))
        metrics.ink = (struct rect){box.x * SUBPIXELS, box.y * SUBPIXELS, box.width * SUBPIXELS,
                                    box.height * SUBPIXELS};

    bool is_mark = character_is_centred_mark(character) && !rect_is_empty(setter->cluster);
    if (is_mark) {
        placed.pen = place_mark(setter, metrics.ink);
    } else {
        setter->pen +=
            setter->letter ? hb_font_get_glyph_h_kerning(shaper, setter->letter, placed.glyph) : 0;
        placed.pen = (struct point){setter->pen, 0};
        setter->pen += metrics.advance;
        setter->letter = placed.glyph;
    }
    if (max64(abs(setter->pen), abs(placed.pen.y)) > (int64_t)MAX_TEXT_SIDE * SUBPIXELS)
        return fail_too_large(setter->error);
    placed.ink = metrics.ink;
    placed.ink.x += placed.pen.x;
    placed.ink.y += placed.pen.y;
    setter->cluster = is_mark ? rect_union(setter->cluster, placed.ink) : placed.ink;
    return array_push(&setter->layout->glyphs, placed) || fail_memory(setter->error);
}

static bool set_line(struct setter setter, const uint32_t *seen, size_t count)
{
    struct layout *layout = setter.layout;
    struct text_line line = {.first = layout->glyphs.count};
    for (size_t i = 0; i < count; i++) {
        if (!set_character(&setter, seen[i]))
            return false;
        line.ink = rect_union(line.ink, pixels_touched(setter.cluster));
    }
    line.count = layout->glyphs.count - line.first;
    line.width = (setter.pen + SUBPIXELS - 1) / SUBPIXELS;
    layout->size.width = max64(layout->size.width, line.width);
    layout->size.height += layout->metrics.height;
    if (layout->size.height > MAX_TEXT_SIDE)
        return fail_too_large(setter.error);
    return array_push(&layout->lines, line) || fail_memory(setter.error);
}

/*
 * How many characters go on the next line. It is set on trial in the order typed, so a missing
 * letter is also named as it was typed and not by its joined form.
 */
static bool break_line(struct setter setter, const uint32_t *text, size_t count, size_t *length)
{
    size_t glyphs_before = setter.layout->glyphs.count, last_space = 0;
    int room = setter.style->wrap_width;
    for (*length = 0; *length < count && text[*length] != '\n'; ++*length) {
        if (!set_character(&setter, text[*length]))
            return false;
        if (text[*length] == ' ')
            last_space = *length;
        if (room > 0 && *length > 0 && setter.pen > (int64_t)room * SUBPIXELS) {
            *length = last_space ? last_space : *length;
            break;
        }
    }
    setter.layout->glyphs.count = glyphs_before;
    return true;
}

static bool set_lines(struct setter setter, const uint32_t *text, size_t count)
{
    uint32_t *seen = calloc(count, sizeof *seen);
    bool done = seen || fail_memory(setter.error);
    for (size_t at = 0, length = 0; done && at < count; at += length) {
        done = break_line(setter, text + at, count - at, &length) &&
               characters_arrange(text + at, length, seen, setter.error) &&
               set_line(setter, seen, length);
        length += at + length < count && (text[at + length] == '\n' || text[at + length] == ' ');
    }
    free(seen);
    return done;
}

bool layout_init(struct layout *layout, const char *text, const struct text_style *style,
                 struct error *error)
{
    *layout = (struct layout){0};
    character_list characters = {0};
    struct setter setter = {.layout = layout, .style = style, .error = error};
    bool done = font_line_metrics(style->font, style->size, &layout->metrics, error) &&
                characters_decode(text, style->lenient, &characters, error) &&
                (characters.count == 0 || set_lines(setter, characters.items, characters.count));
    free(characters.items);
    return done;
}

void layout_finish(struct layout *layout)
{
    free(layout->glyphs.items);
    free(layout->lines.items);
}
