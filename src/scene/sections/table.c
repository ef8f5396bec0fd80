/* [table NAME] */
#include "engine/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "engine/data_provider.h"
#include "engine/table_data.h"
#include "scene/layer_options.h"
#include "scene/live_options.h"
#include "scene/section_type.h"
#include "scene/styles.h"
#include "scene/table_columns.h"
#include "scene/table_looks.h"
#include "scene/table_uses.h"
#include "scene/text_values.h"
#include "scene/value_warnings.h"

#define DEFAULT_PAGE_TIME (10 * FLICKS_PER_SECOND)

/* Of the text's colour, in 255ths. */
#define STRIPE_ALPHA 20

struct fields {
    struct table_look look;
    struct size size;
    int rows, row_height, padding;
    flicks page_time;
    struct stripe {
        bool is_tinted; /* with the text's colour */
        color color;
    } stripe;
};

static bool parse_rows(const char *text, void *value, struct error *error)
{
    return parse_int(text, 1, MAX_TABLE_ROWS, value, error);
}

static bool parse_stripe(const char *text, void *value, struct error *error)
{
    struct stripe *stripe = value;
    return parse_switch(text, &stripe->is_tinted, error) ||
           parse_color(text, &stripe->color, error) ||
           fail_value(error, text, "on, off or a colour such as #ffffff20");
}

static bool parse_page_time(const char *text, void *value, struct error *error)
{
    flicks *time = value;
    *time = NEVER;
    return is_word(text, "off") ||
           (parse_time(text, time, error) &&
            (*time >= SHORTEST_INTERVAL || fail_value(error, text, "a time from 1ms, or off")));
}

static const struct key keys[] = {
    {"data", parse_elsewhere, 0},
    {"columns", parse_elsewhere, 0},
    {"widths", parse_elsewhere, 0},
    {"column-align", parse_elsewhere, 0},
    {"header", parse_elsewhere, 0},
    {"header-style", parse_elsewhere, 0},
    {"where", parse_elsewhere, 0},
    REPEATED_KEY("row-style"),
    {"size", parse_size_or_fill, offsetof(struct fields, size)},
    {"rows", parse_rows, offsetof(struct fields, rows)},
    {"row-height", parse_text_width, offsetof(struct fields, row_height)},
    {"padding", parse_radius, offsetof(struct fields, padding)},
    {"background", parse_color, offsetof(struct fields, look.background)},
    {"stripe", parse_stripe, offsetof(struct fields, stripe)},
    {"page-time", parse_page_time, offsetof(struct fields, page_time)},
    {0},
};

static const struct name *data_section_of(const struct scene_parser *parser, const char *text)
{
    char name[NAME_BYTES];
    text += *text == '{';
    snprintf(name, sizeof name, "%.*s", (int)strcspn(text, ".}"), text);
    return names_find(&parser->scene->names, NAMES_PROVIDER, name);
}

static void read_data(struct scene_parser *parser, const struct section *section,
                      struct table_plan *plan)
{
    if (!require_key(parser, section, "data", "menu"))
        return;
    struct error error;
    struct expression_parser expressions = scene_expression_parser(parser->scene, &error);
    const char *text = find_entry(section, "data")->value;
    const struct name *data = data_section_of(parser, text);
    if (data && strcmp(data->kind, "data") == 0) {
        plan->data = reference_parse(&expressions, text);
    } else {
        struct suggestion suggestion = {.typed = text};
        for (size_t i = 0; i < parser->scene->plan.provider_count; i++)
            if (parser->providers[i].ops == &data_provider_ops)
                suggestion_offer(&suggestion, parser->providers[i].name);
        error_set(&error, FAULT_INPUT, "there is no [data] section for \"%.60s\"; %s", text,
                  suggestion_advice(&suggestion, "add one with the file, and give its name here"));
    }
    if (plan->data && plan->data->value >= parser->scene->plan.provider_count) {
        plan->data = NULL;
        error_set(&error, FAULT_INPUT, "\"%.60s\" is the table's own; rename the table", text);
    }
    if (!plan->data)
        parser_add_key_error(parser, section, "data", &error);
}

/* From the layer's position to the far edge of its parent. */
static int room_along(const struct placement *placement, struct size parent, int axis)
{
    int64_t offset = placement->offset[axis] / FIXED_ONE;
    int anchor = placement->anchor[axis];
    int64_t margin = anchor == 1 ? 2 * llabs(offset) : anchor == 0 ? offset : -offset;
    int length = size_along(parent, axis);
    return margin > 0 && margin < length ? length - (int)margin : length;
}

static void set_size(struct scene_parser *parser, const struct section *section,
                     const struct name *self, struct fields *fields)
{
    struct table_plan *plan = self->data;
    const struct placement *placement = &parser->layers[self->index].placement;
    const struct text_style *style = &fields->look.text.style;
    struct size parent = layer_options_parent_size(parser, self), size = fields->size;
    if (size_equal(size, SIZE_FILL))
        size = parent;
    else if (!size.width)
        size = (struct size){room_along(placement, parent, 0), room_along(placement, parent, 1)};
    if (style->wrap_width && fields->size.width && !key_overrides(section, "width", "size"))
        parser_errorf(parser, section, "width",
                      "\"size\" already gives the width; keep one of the two");
    plan->width = style->wrap_width ? style->wrap_width : size.width;
    plan->font_size = style->size;
    plan->padding = fields->padding >= 0 ? min64(fields->padding, MAX_SIDE) : style->size / 2;

    plan->row_height = fields->row_height ? fields->row_height : (style->size * 9 + 4) / 5;
    if (!fields->row_height && fields->size.width && fields->rows)
        plan->row_height = max64(size.height / (fields->rows + plan->has_header), 1);
    int fitting = clamp64(size.height / plan->row_height - plan->has_header, 1, MAX_TABLE_ROWS);
    plan->rows_per_page = fields->rows ? fields->rows : fitting;
    if (fields->rows && (int64_t)(fields->rows + plan->has_header) * plan->row_height > MAX_SIDE)
        parser_errorf(parser, section, "rows",
                      "the table is over the limit of %d pixels high; lower rows or row-height",
                      MAX_SIDE);
}

static const struct condition *read_row_condition(struct scene_parser *parser,
                                                  const struct entry *entry, const char **rest)
{
    struct error error;
    struct expression_parser expressions = scene_expression_parser(parser->scene, &error);
    expressions.allows_row = true;
    const struct condition *condition = rest ? condition_parse_to_colon(&expressions, rest)
                                             : condition_parse(&expressions, entry->value);
    if (condition)
        warn_of_missing_braces(parser, condition, entry->line);
    else
        parser_add_entry_error(parser, entry, &error);
    return condition;
}

static void read_row_styles(struct scene_parser *parser, const struct section *section,
                            struct table_looks *looks, const struct table_look *plain)
{
    struct table_plan *plan = &looks->plan;
    for (size_t i = 0; i < section->entry_count; i++) {
        const struct entry *entry = &section->entries[i];
        const char *style = entry->value;
        if (strcasecmp(entry->key, "row-style") != 0)
            continue;
        if (plan->style_condition_count == MAX_ROW_STYLES) {
            struct error error;
            error_set(&error, FAULT_INPUT, "over the limit of %d; join some with `or`",
                      MAX_ROW_STYLES);
            parser_add_entry_error(parser, entry, &error);
            return;
        }
        const struct condition *condition = read_row_condition(parser, entry, &style);
        if (!condition)
            continue;
        table_looks_add(parser, looks, *plain, entry, style);
        plan->style_conditions[plan->style_condition_count++] = condition;
    }
}

static void read_table(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    struct table_looks *looks = self->data;
    struct table_plan *plan = &looks->plan;
    struct fields fields = {.padding = -1, .page_time = DEFAULT_PAGE_TIME};
    read_keys(parser, section,
              (struct key_table[]){table_look_init(&fields.look),
                                   text_options_separator_key(&fields.look.text),
                                   {keys, &fields},
                                   layer_options_init(parser, self, &table_ops),
                                   {0}});
    layer_options_refuse_random(parser, section, self);
    plan->name = self->text;
    plan->page_time = fields.page_time;
    const char *separator = fields.look.text.separator;
    if (separator && !(plan->separator = text_unescaped(&parser->scene->arena, separator)))
        parser_out_of_memory(parser);
    read_data(parser, section, plan);
    table_columns_read(parser, section, plan);
    set_size(parser, section, self, &fields);
    table_widths_read(parser, section, plan);
    if (find_entry(section, "where"))
        plan->where = read_row_condition(parser, find_entry(section, "where"), NULL);
    color stripe = fields.stripe.is_tinted
                       ? (fields.look.text.style.color & 0xffffff) | STRIPE_ALPHA << 24
                       : fields.stripe.color;
    if (table_looks_start(parser, section, looks, &fields.look, stripe))
        read_row_styles(parser, section, looks, &fields.look);
    table_uses_read(parser, section, self);
}

static void warn_table(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    const struct table_plan *plan = self->data;
    if (!plan->has_header)
        warn_no_effect(parser, section, "header-style", "the table has no header",
                       "add header = on");
    if (plan->rows_per_page == 1 && find_entry(section, "rows"))
        warn_no_effect(parser, section, "stripe", "a page has only one row", NULL);
    if (plan->column_count > 0 && plan->columns[plan->column_count - 1].align >= 0)
        warn_no_effect(parser, section, "align", "column-align aligns each column", NULL);
}

const struct section_type table_section = {
    .name = "table",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct table_looks),
    .read = read_table,
    .link = table_uses_link,
    .warn = warn_table,
};
