#include "scene/table_looks.h"

#include <stdlib.h>

#include "image/rounded_rect.h"
#include "scene/styles.h"
#include "scene/text_maker.h"

/* Of the line under the header: the alpha of the text's colour in 255ths, and the font sizes that
 * make one pixel of its thickness. */
#define RULE_ALPHA 96
#define FONT_SIZE_PER_RULE_PIXEL 20

static const struct key row_keys[] = {
    {"background", parse_color, offsetof(struct table_look, background)},
    {0},
};

static void destroy_cell(struct content *content)
{
    rendered_text_unref(((struct table_cell *)content)->rendered);
    free(content);
}

/* Lines wrap, so a high row shows several. A box too narrow for one letter only clips. */
static struct text_style style_of_cell(const struct table_looks *looks,
                                       struct table_cell_format format)
{
    struct text_style style = looks->styles[format.style];
    style.box = (struct size){format.width, looks->plan.row_height};
    style.wrap_width =
        style.overflow != OVERFLOW_CLIP && format.width >= style.size ? format.width : 0;
    style.align = format.align >= 0 ? format.align : style.align;
    return style;
}

static struct content *make_cell(const struct content_maker *maker, struct bytes request,
                                 struct content_job *job, struct error *error)
{
    struct table_cell *cell = calloc(1, sizeof *cell);
    if (!cell) {
        (void)fail_memory(error);
        return NULL;
    }
    cell->content.destroy = destroy_cell;
    memcpy(&cell->format, request.data, sizeof cell->format);
    const char *text = (const char *)request.data + sizeof cell->format;
    if (!*text || cell->format.width == 0)
        return &cell->content;
    struct text_style style = style_of_cell((const struct table_looks *)maker, cell->format);
    cell->rendered = content_job_render_text(job, &style, text, error);
    if (cell->rendered)
        return &cell->content;
    free(cell);
    error_locate(error, "a cell of [table %.60s]", ((const struct table_plan *)maker)->name);
    return NULL;
}

struct key_table table_look_init(struct table_look *look)
{
    struct key_table keys = text_options_init_style(&look->text);
    look->text.style.valign = ALIGN_CENTER;
    look->text.style.overflow = OVERFLOW_ELLIPSIS;
    return keys;
}

/* Adds a picture that is as wide as the table. */
static bool add_background(struct scene_parser *parser, int line, struct table_looks *looks,
                           color fill, int height)
{
    struct table_plan *plan = &looks->plan;
    struct frame_set *set = looks->backgrounds;
    struct size size = fill >> 24 ? (struct size){plan->width, height} : (struct size){1, 1};
    struct rounded_rect rect = {.size = size, .fill = fill, .samples = 1};
    struct error error;
    struct picture *picture = rounded_rect_draw(&rect, &parser->scene->budget, &error);
    if (!picture) {
        diagnostics_add(parser->diagnostics, parser->file, line, error);
        return false;
    }
    set->pictures.items[set->pictures.count++] = picture;
    plan->row_picture_count = set->pictures.count;
    return true;
}

static bool add_look(struct scene_parser *parser, int line, struct table_looks *looks,
                     const struct table_look *look)
{
    looks->styles[looks->style_count++] = look->text.style;
    return add_background(parser, line, looks, look->background, looks->plan.row_height);
}

/* Returns false if it added an error. */
static bool apply_style(struct scene_parser *parser, struct table_look *look,
                        const struct entry *entry, const char *name)
{
    struct error error;
    const struct section *style = *name ? style_find(parser, name, &error) : NULL;
    if (!*name)
        (void)fail_value(&error, name, "the name of a [style]");
    if (!style) {
        parser_add_entry_error(parser, entry, &error);
        return false;
    }
    struct key_table text_keys = text_options_init_style(&(struct text_options){0});
    text_keys.fields = &look->text;
    return read_keys(parser, style, (struct key_table[]){text_keys, {row_keys, look}, {0}}) &&
           text_options_open(parser, style, &look->text);
}

void table_looks_add(struct scene_parser *parser, struct table_looks *looks, struct table_look base,
                     const struct entry *entry, const char *style_name)
{
    base.background = 0;
    if (apply_style(parser, &base, entry, style_name))
        add_look(parser, entry->line, looks, &base);
}

/* The header is bold, unless its style says otherwise. */
static bool make_header_look(struct scene_parser *parser, const struct section *section,
                             bool has_header, struct table_look *look)
{
    const struct entry *entry = find_entry(section, "header-style");
    look->background = 0;
    if (has_header)
        look->text.font.weight = max64(look->text.font.weight, FONT_WEIGHT_BOLD);
    return entry ? apply_style(parser, look, entry, entry->value)
                 : text_options_open(parser, section, &look->text);
}

bool table_looks_start(struct scene_parser *parser, const struct section *section,
                       struct table_looks *looks, struct table_look *plain, color stripe)
{
    struct table_plan *plan = &looks->plan;
    plan->cell_maker = (struct content_maker){.queue = QUEUE_TEXT, .make = make_cell};
    struct frame_set *set = looks->backgrounds = parser_add_frame_set(parser);
    if (!set || !text_options_open(parser, section, &plain->text))
        return false;
    if (!array_reserve(&set->pictures, FIRST_ROW_STYLE_PICTURE + COUNT_OF(looks->styles)))
        return parser_out_of_memory(parser);
    plan->row_pictures = set->pictures.items;

    struct table_look header = *plain;
    if (!make_header_look(parser, section, plan->has_header, &header))
        return false;
    color rule = (header.text.style.color & 0xffffff) | RULE_ALPHA << 24;
    plan->rule_height = clamp64(plan->font_size / FONT_SIZE_PER_RULE_PIXEL, 1, plan->row_height);
    int line = section->line;
    return add_background(parser, line, looks, 0, 1) &&
           add_background(parser, line, looks, stripe, plan->row_height) &&
           add_background(parser, line, looks, rule, plan->rule_height) &&
           add_look(parser, line, looks, plain) && add_look(parser, line, looks, &header);
}
