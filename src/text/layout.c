#include "text/layout.h"

#include <stdlib.h>

#include "base/rendered_text.h"
#include "text/characters.h"
#include "text/line_builder.h"

/* One layout in progress. */
struct typesetter {
    struct layout *layout;
    const struct itemized_text *text;
    const struct text_style *style;
    struct error *error;
    struct line_builder builder;

    /* For the font size that is being tried. */
    struct line_metrics metrics;
    struct size extent; /* the longest line, by the height of all lines */
    bool broke_a_word;
    bool is_trial;      /* only whether the text fits is wanted */
    bool shrinks_lines; /* a line height in pixels is scaled as the font is */
};

static bool fail_too_large(struct error *error)
{
    return fail_input(error,
                      "the text is over the limit of %d pixels; shorten it, or lower font-size",
                      MAX_TEXT_SIDE);
}

static bool is_blank(uint32_t character)
{
    return character_is_space(character) || character_is_invisible(character);
}

/* Keeps the joiners and variation selectors of the last grapheme. */
static struct span without_trailing_spaces(const struct itemized_text *text, struct span line)
{
    while (line.end > line.start && text->info[line.end - 1].starts_grapheme &&
           is_blank(text->characters[line.end - 1]))
        line.end--;
    return line;
}

/* Where the first character of `rest` is that does not fit. Spaces always fit. */
static size_t find_overflow(const struct typesetter *setter, struct span rest, int width)
{
    const struct boundary *boundaries = setter->builder.boundaries;
    int64_t limit = boundaries[rest.start].x + (int64_t)width * SUBPIXELS;
    size_t at = rest.start;
    while (at < rest.end &&
           (boundaries[at + 1].x <= limit || is_blank(setter->text->characters[at])))
        at++;
    return at;
}

static bool can_break_word_at(const struct typesetter *setter, size_t at)
{
    return setter->text->info[at].starts_grapheme && setter->builder.boundaries[at].starts_cluster;
}

static bool built_line_fits(const struct typesetter *setter, int width)
{
    return setter->builder.width <= (int64_t)width * SUBPIXELS;
}

static bool build_trimmed(struct typesetter *setter, struct span line, size_t suffix)
{
    return line_builder_build(&setter->builder, without_trailing_spaces(setter->text, line),
                              suffix);
}

/*
 * Builds the longest line that fits from the start of `line`, cut between any two graphemes, and
 * shortens `line` to it. If none fits, that is the one that ends at `shortest_end`.
 */
static bool build_cut(struct typesetter *setter, struct span *line, size_t shortest_end, int width,
                      size_t suffix)
{
    for (; line->end > shortest_end; line->end--) {
        if (!can_break_word_at(setter, line->end))
            continue;
        if (!build_trimmed(setter, *line, suffix))
            return false;
        if (built_line_fits(setter, width))
            return true;
    }
    line->end = shortest_end;
    return build_trimmed(setter, *line, suffix);
}

/* `line` is the rest of a paragraph. Builds its first line, and shortens `line` to that. */
static bool build_wrapped(struct typesetter *setter, struct span *line)
{
    const struct itemized_text *text = setter->text;
    int width = setter->style->wrap_width;
    size_t start = line->start, paragraph_end = line->end;
    size_t overflow = find_overflow(setter, *line, width);
    if (start == paragraph_end)
        return build_trimmed(setter, *line, NO_SUFFIX);

    /* A hyphen, or shaping the line again, can make it too long after all. */
    for (line->end = overflow; line->end > start; line->end--) {
        bool is_last = line->end == paragraph_end;
        if (!is_last && !text->info[line->end].starts_word)
            continue;
        bool hyphenated = !is_last && text->characters[line->end - 1] == SOFT_HYPHEN;
        if (!build_trimmed(setter, *line, hyphenated ? text->hyphen : NO_SUFFIX))
            return false;
        if (built_line_fits(setter, width))
            return true;
    }

    setter->broke_a_word = true;
    size_t shortest_end = start + 1;
    while (shortest_end < paragraph_end &&
           (!can_break_word_at(setter, shortest_end) || is_blank(text->characters[shortest_end])))
        shortest_end++;
    line->end = overflow;
    return build_cut(setter, line, shortest_end, width, NO_SUFFIX);
}

/* Whether this is a digit, or a mark between two digits as in 10:30 or 4.50. */
static bool is_in_number(const struct itemized_text *text, size_t at)
{
    const uint32_t *characters = text->characters;
    return at < text->count &&
           (character_is_digit(characters[at]) ||
            (at > 0 && at + 1 < text->count && character_within(characters[at], ',', ':') &&
             character_is_digit(characters[at - 1]) && character_is_digit(characters[at + 1])));
}

/* Where the number starts that `line` ends in the middle of. Otherwise the line's end. */
static size_t end_before_cut_number(const struct itemized_text *text, struct span line)
{
    size_t end = line.end;
    while (end > line.start && is_in_number(text, end) && is_in_number(text, end - 1))
        end--;
    return end;
}

/* `rest` is the rest of a paragraph. Builds as much of it as fits before an ellipsis. */
static bool build_with_ellipsis(struct typesetter *setter, struct span rest)
{
    const struct text_style *style = setter->style;
    int width = style->wrap_width  ? style->wrap_width
                : style->box.width ? style->box.width
                                   : MAX_TEXT_SIDE;
    /* The ellipsis is measured first, so that few lengths are tried. */
    size_t ellipsis = setter->text->ellipsis;
    if (!line_builder_build(&setter->builder, (struct span){rest.start, rest.start}, ellipsis))
        return false;
    rest.end = find_overflow(setter, rest, width - setter->builder.width / SUBPIXELS);
    rest = without_trailing_spaces(setter->text, rest);
    if (!build_cut(setter, &rest, rest.start, width, ellipsis))
        return false;
    /* A part of a number would be read as another number, so it goes too, unless it is alone. */
    size_t end = end_before_cut_number(setter->text, rest);
    return end == rest.end || end == rest.start ||
           build_trimmed(setter, (struct span){rest.start, end}, ellipsis);
}

static bool place_run(struct typesetter *setter, struct glyph_run run, int64_t *pen)
{
    struct layout *layout = setter->layout;
    size_t count = run.end - run.start;
    if (!array_reserve(&layout->glyphs, layout->glyphs.count + count))
        return fail_memory(setter->error);
    for (size_t i = 0; i < count; i++) {
        const struct shaped_glyph *shaped =
            &setter->builder.shaper.glyphs.items[run.level % 2 ? run.end - 1 - i : run.start + i];
        int64_t x = *pen + shaped->offset.x, y = shaped->offset.y;
        *pen += shaped->advance;
        if (max64(max64(llabs(x), llabs(y)), llabs(*pen)) > (int64_t)MAX_TEXT_SIDE * SUBPIXELS)
            return fail_too_large(setter->error);
        layout->glyphs.items[layout->glyphs.count++] =
            (struct placed_glyph){shaped->font, shaped->glyph, {x, y}};
    }
    return true;
}

static bool add_built_line(struct typesetter *setter)
{
    struct layout *layout = setter->layout;
    struct line_builder *builder = &setter->builder;
    struct text_line line = {
        .first = layout->glyphs.count,
        .width = clamp64((builder->width + SUBPIXELS - 1) / SUBPIXELS, 0, INT32_MAX),
        .origin.y = setter->extent.height + setter->metrics.ascent,
    };
    setter->extent.width = max64(setter->extent.width, line.width);
    setter->extent.height += setter->metrics.height;
    if (setter->is_trial)
        return true;
    if (setter->extent.height > MAX_TEXT_SIDE)
        return fail_too_large(setter->error);
    if (!line_builder_order(builder))
        return false;
    int64_t pen = 0;
    for (size_t i = 0; i < builder->runs.count; i++)
        if (!place_run(setter, builder->runs.items[builder->order.items[i]], &pen))
            return false;
    line.count = layout->glyphs.count - line.first;
    return array_push(&layout->lines, line) || fail_memory(setter->error);
}

static bool text_fits(const struct typesetter *setter)
{
    struct size box = setter->style->box;
    return !setter->broke_a_word && (!box.width || setter->extent.width <= box.width) &&
           setter->extent.height <= (box.height ? box.height : MAX_TEXT_SIDE);
}

static bool has_more_to_show(const struct itemized_text *text, size_t at)
{
    while (at < text->count && (text->characters[at] == '\n' || is_blank(text->characters[at])))
        at++;
    return at < text->count;
}

/* Moves the first line of `rest` into the layout. Sets *is_full if no more lines are wanted. */
static bool set_line(struct typesetter *setter, struct span *rest, bool *is_full)
{
    const struct text_style *style = setter->style;
    struct span line = *rest;
    if (!(style->wrap_width  ? build_wrapped(setter, &line)
          : style->box.width ? build_trimmed(setter, line, NO_SUFFIX)
                             : line_builder_build(&setter->builder, line, NO_SUFFIX)))
        return false;
    if (style->overflow == OVERFLOW_ELLIPSIS) {
        *is_full = style->box.height &&
                   setter->extent.height + 2 * setter->metrics.height > style->box.height;
        bool is_cut =
            (*is_full && has_more_to_show(setter->text, line.end)) ||
            (!style->wrap_width && style->box.width && !built_line_fits(setter, style->box.width));
        if (is_cut && !build_with_ellipsis(setter, *rest))
            return false;
    }
    rest->start = line.end;
    if (!add_built_line(setter))
        return false;
    *is_full |= setter->is_trial && !text_fits(setter);
    return true;
}

/* The room that `line-height` adds or takes is shared between the top and the bottom of a line. */
static bool find_metrics(struct typesetter *setter, int size)
{
    struct line_metrics *metrics = &setter->metrics;
    if (!font_line_metrics(font_list_primary(setter->style->fonts), size, metrics, setter->error))
        return false;
    struct line_height wanted = setter->style->line_height;
    if (wanted.pixels && setter->shrinks_lines)
        wanted.pixels = max64((int64_t)wanted.pixels * size / setter->style->size, 1);
    int height = wanted.percent  ? max64(mul_div_round(size, wanted.percent, 100), 1)
                 : wanted.pixels ? wanted.pixels
                                 : metrics->height;
    metrics->ascent += floor_div(height - metrics->height, 2);
    metrics->height = height;
    return true;
}

static bool set_lines(struct typesetter *setter, int size, bool is_trial)
{
    setter->builder.shaper.size = size;
    setter->extent = (struct size){0};
    setter->broke_a_word = false;
    setter->is_trial = is_trial;
    if (!find_metrics(setter, size))
        return false;
    bool is_full = false;
    for (size_t at = 0; at < setter->text->count && !is_full;) {
        struct span rest = paragraph_at(setter->text, at);
        if (!line_builder_start_paragraph(&setter->builder, rest))
            return false;
        do {
            if (!set_line(setter, &rest, &is_full))
                return false;
        } while (rest.start < rest.end && !is_full);
        at = rest.end + 1;
    }
    return true;
}

/* A binary search, which tries the style's own size first. The result is 1 if no size fits. */
static bool search_font_size(struct typesetter *setter, int *size)
{
    int high = setter->style->size;
    *size = setter->style->overflow == OVERFLOW_SHRINK ? 1 : high;
    for (int trial = high; *size < high; trial = (*size + high + 1) / 2) {
        if (!set_lines(setter, trial, true))
            return false;
        if (text_fits(setter))
            *size = trial;
        else
            high = trial - 1;
    }
    return true;
}

static bool choose_font_size(struct typesetter *setter, int *size)
{
    if (!search_font_size(setter, size))
        return false;
    /* Lines of a fixed height may be too many for the box at any size of the font. */
    setter->shrinks_lines = *size == 1 && setter->style->line_height.pixels;
    return !setter->shrinks_lines || search_font_size(setter, size);
}

/* How far a length is from the start of the box. */
static int aligned(int length, int box_length, enum text_align align)
{
    return floor_div((int64_t)(box_length - length) * (int)align, 2);
}

/* Sets one axis of the clip. It ends at a side of the box only if the text overflows that side. */
static void clip_axis(int length, int box_length, enum text_align align, int *from, int *span)
{
    int start = aligned(length, box_length, align);
    *from = start < 0 ? 0 : -4 * MAX_TEXT_SIDE;
    *span = (start + length > box_length ? box_length : 4 * MAX_TEXT_SIDE) - *from;
}

static void align_lines(struct layout *layout, const struct text_style *style, struct size extent)
{
    struct size box = {style->box.width ? style->box.width : extent.width,
                       style->box.height ? style->box.height : extent.height};
    for (size_t i = 0; i < layout->lines.count; i++) {
        struct text_line *line = &layout->lines.items[i];
        line->origin.x = aligned(line->width, box.width, style->align);
        line->origin.y += aligned(extent.height, box.height, style->valign);
    }
    layout->size = box;
    layout->is_clipped =
        extent.height > box.height || (!style->wrap_width && extent.width > box.width);
    /* A line that wraps is too wide only if it is one grapheme, which is better shown whole. */
    clip_axis(style->wrap_width ? 0 : extent.width, box.width, style->align, &layout->clip.x,
              &layout->clip.width);
    clip_axis(extent.height, box.height, style->valign, &layout->clip.y, &layout->clip.height);
}

bool layout_init(struct layout *layout, const char *text, const struct text_style *style,
                 struct budget *budget, struct error *error)
{
    *layout = (struct layout){0};
    struct itemized_text itemized;
    struct typesetter setter = {
        .layout = layout,
        .text = &itemized,
        .style = style,
        .error = error,
        .builder.shaper = {.text = &itemized, .style = style, .budget = budget, .error = error},
    };
    bool done = itemize(&itemized, text, style, budget, error) &&
                choose_font_size(&setter, &layout->font_size) &&
                set_lines(&setter, layout->font_size, false);
    if (done)
        align_lines(layout, style, setter.extent);
    line_builder_finish(&setter.builder);
    itemized_text_finish(&itemized);
    return done;
}

void layout_finish(struct layout *layout)
{
    free(layout->glyphs.items);
    free(layout->lines.items);
}
