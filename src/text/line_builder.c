#include "text/line_builder.h"

#include <fribidi.h>
#include <stdlib.h>

/* Sets the boundaries of a run that has just been shaped, up to the one after its end. */
static void set_boundaries(struct line_builder *builder, struct span run)
{
    const struct shaped_glyph *glyphs = builder->shaper.glyphs.items;
    size_t count = builder->shaper.glyphs.count;
    size_t next = builder->boundaries[run.start].glyph;
    int64_t x = builder->boundaries[run.start].x;
    for (size_t i = run.start + 1; i <= run.end; i++) {
        for (; next < count && glyphs[next].character < i; next++)
            x += glyphs[next].advance;
        bool starts = next < count && glyphs[next].character == i;
        builder->boundaries[i] =
            (struct boundary){x, next, starts || i == run.end,
                              i == run.end || (starts && !glyphs[next].unsafe_to_break)};
    }
}

bool line_builder_start_paragraph(struct line_builder *builder, struct span paragraph)
{
    struct shaper *shaper = &builder->shaper;
    if (!builder->boundaries)
        builder->boundaries = calloc(shaper->text->count + 1, sizeof *builder->boundaries);
    if (!builder->boundaries)
        return fail_memory(shaper->error);
    shaper->glyphs.count = 0;
    builder->boundaries[paragraph.start] = (struct boundary){0, 0, true, true};
    for (struct span rest = paragraph; rest.start < rest.end;) {
        struct span run = first_run(shaper->text, rest);
        if (!shape_run(shaper, run))
            return false;
        set_boundaries(builder, run);
        rest.start = run.end;
    }
    builder->paragraph_glyph_count = shaper->glyphs.count;
    return true;
}

static bool add_run(struct line_builder *builder, struct glyph_run run)
{
    for (size_t i = run.start; i < run.end; i++)
        builder->width += builder->shaper.glyphs.items[i].advance;
    return array_push(&builder->runs, run) || fail_memory(builder->shaper.error);
}

static bool shape_and_add_run(struct line_builder *builder, struct span run, int8_t level)
{
    size_t start = builder->shaper.glyphs.count;
    return shape_run(&builder->shaper, run) &&
           add_run(builder, (struct glyph_run){start, builder->shaper.glyphs.count, level});
}

bool line_builder_build(struct line_builder *builder, struct span line, size_t suffix)
{
    const struct itemized_text *text = builder->shaper.text;
    builder->shaper.glyphs.count = builder->paragraph_glyph_count;
    builder->runs.count = 0;
    builder->width = 0;
    int8_t level = 0;
    for (struct span rest = line; rest.start < rest.end;) {
        struct span run = first_run(text, rest);
        struct boundary start = builder->boundaries[run.start], end = builder->boundaries[run.end];
        level = text->info[run.start].level;
        if (!(start.is_safe && end.is_safe
                  ? add_run(builder, (struct glyph_run){start.glyph, end.glyph, level})
                  : shape_and_add_run(builder, run, level)))
            return false;
        rest.start = run.end;
    }
    /* A hyphen belongs to its word, and an ellipsis to the paragraph. */
    if (suffix == text->ellipsis)
        level = text->info[line.start].paragraph_level;
    return suffix == NO_SUFFIX ||
           shape_and_add_run(builder, (struct span){suffix, suffix + 1}, level);
}

/* FriBidi orders the runs as if each were one letter. */
bool line_builder_order(struct line_builder *builder)
{
    size_t count = builder->runs.count;
    if (!array_reserve(&builder->levels, count) || !array_reserve(&builder->order, count))
        return fail_memory(builder->shaper.error);
    for (size_t i = 0; i < count; i++) {
        builder->levels.items[i] = builder->runs.items[i].level;
        builder->order.items[i] = i;
    }
    if (count < 2)
        return true;
    FriBidiCharType *types = malloc(count * sizeof *types);
    for (size_t i = 0; types && i < count; i++)
        types[i] = FRIBIDI_TYPE_LTR;
    bool done = types && fribidi_reorder_line(0, types, count, 0, FRIBIDI_PAR_LTR,
                                              builder->levels.items, NULL, builder->order.items);
    free(types);
    return done || fail_memory(builder->shaper.error);
}

void line_builder_finish(struct line_builder *builder)
{
    shaper_finish(&builder->shaper);
    free(builder->boundaries);
    free(builder->runs.items);
    free(builder->levels.items);
    free(builder->order.items);
}
