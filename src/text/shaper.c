#include "text/shaper.h"

#include <stdlib.h>

#include "text/builtin_marks.h"
#include "text/glyph.h"

/* Shaping a character takes about as long as processing this many pixels. */
#define CHARACTER_WORK 64

static bool add_missing_boxes(struct shaper *shaper, struct span run)
{
    struct shaped_glyph box = {.font = font_list_primary(shaper->style->fonts),
                               .glyph = GLYPH_MISSING_BOX,
                               .advance = font_missing_advance(shaper->size)};
    for (box.character = run.start; box.character < run.end; box.character++)
        if (!array_push(&shaper->glyphs, box))
            return fail_memory(shaper->error);
    return true;
}

/* The buffer also gets the characters around the run, so that letters join across runs. */
static void fill_buffer(struct shaper *shaper, struct span run)
{
    const struct itemized_text *text = shaper->text;
    const struct character_info *info = &text->info[run.start];
    if (!shaper->buffer)
        shaper->buffer = hb_buffer_create();
    hb_buffer_t *buffer = shaper->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_direction(buffer, info->level % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, info->script);
    hb_buffer_set_language(buffer, hb_language_from_string(shaper->style->lang, -1));
    hb_buffer_add_codepoints(buffer, text->characters, text->ellipsis + 1, run.start,
                             run.end - run.start);
}

static bool add_buffer(struct shaper *shaper, struct font *font)
{
    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(shaper->buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(shaper->buffer, NULL);
    if (!array_reserve(&shaper->glyphs, shaper->glyphs.count + count))
        return fail_memory(shaper->error);
    for (unsigned i = 0; i < count; i++)
        shaper->glyphs.items[shaper->glyphs.count++] = (struct shaped_glyph){
            .font = font,
            .glyph = infos[i].codepoint,
            .character = infos[i].cluster,
            .advance = positions[i].x_advance,
            .offset = {positions[i].x_offset, -positions[i].y_offset},
            .unsafe_to_break =
                hb_glyph_info_get_glyph_flags(&infos[i]) & HB_GLYPH_FLAG_UNSAFE_TO_BREAK,
        };
    return true;
}

static bool add_glyphs(struct shaper *shaper, struct span run, struct font *font)
{
    hb_font_t *scaled = font_shaper(font, shaper->size, shaper->error);
    if (!scaled)
        return false;
    fill_buffer(shaper, run);
    if (!hb_buffer_allocation_successful(shaper->buffer) ||
        !hb_shape_full(scaled, shaper->buffer, NULL, 0, NULL) ||
        !hb_buffer_allocation_successful(shaper->buffer))
        return fail_memory(shaper->error);
    if (hb_buffer_get_direction(shaper->buffer) == HB_DIRECTION_RTL)
        hb_buffer_reverse(shaper->buffer);
    else if (font_is_builtin(font) &&
             !place_builtin_marks(font, shaper->size, shaper->buffer, shaper->error))
        return false;
    return add_buffer(shaper, font);
}

static int round_to_pixel(int length)
{
    return floor_div(length + SUBPIXELS / 2, SUBPIXELS) * SUBPIXELS;
}

bool shape_run(struct shaper *shaper, struct span run)
{
    struct font *font = shaper->text->info[run.start].font;
    size_t first = shaper->glyphs.count;
    if (!budget_poll(shaper->budget, (run.end - run.start) * CHARACTER_WORK, shaper->error) ||
        !(font ? add_glyphs(shaper, run, font) : add_missing_boxes(shaper, run)))
        return false;
    for (size_t i = first; shaper->style->aliased && i < shaper->glyphs.count; i++) {
        struct shaped_glyph *glyph = &shaper->glyphs.items[i];
        glyph->advance = round_to_pixel(glyph->advance);
        glyph->offset.x = round_to_pixel(glyph->offset.x);
        glyph->offset.y = round_to_pixel(glyph->offset.y);
    }
    return true;
}

void shaper_finish(struct shaper *shaper)
{
    hb_buffer_destroy(shaper->buffer);
    free(shaper->glyphs.items);
}
