#include "scene/table_columns.h"

#include <string.h>

#include "scene/live_options.h"
#include "scene/scan.h"
#include "scene/text_values.h"

struct item_list {
    const char *items[MAX_TABLE_COLUMNS];
    int count;
};

/* The comma or the NUL that ends an item. One in quotes or braces does not. */
static char *item_end(char *item)
{
    char *at = item + strspn(item, " \t");
    char *closing = closing_quote(at, ",");
    for (at = closing ? closing : at; *at && *at != ','; at++)
        if (*at == '{' && at[strcspn(at + 1, "{}") + 1] == '}')
            at = strchr(at, '}');
    return at;
}

/*
 * Splits the value of a key at its commas, and takes the quotes off each item. The items last as
 * long as the scene. The list is empty if the key is missing, or if an error was added.
 */
static struct item_list read_list(struct scene_parser *parser, const struct section *section,
                                  const char *key)
{
    const struct entry *entry = find_entry(section, key);
    char *rest = entry ? parser_alloc(parser, strlen(entry->value) + 1, 1) : NULL;
    struct item_list list = {0};
    if (rest)
        memcpy(rest, entry->value, strlen(entry->value));
    if (rest && entry->is_quoted && strchr(rest, '{'))
        return (struct item_list){{rest}, 1};
    while (rest && list.count < MAX_TABLE_COLUMNS) {
        char *item = rest, *end = item_end(item);
        rest = *end ? end + 1 : NULL;
        *end = '\0';
        item = trim_blanks(item);
        if (*item || rest)
            list.items[list.count++] = unquote(item);
    }
    if (!rest)
        return list;
    parser_errorf(parser, section, key, "%s: over the limit of %d columns; remove some", key,
                  MAX_TABLE_COLUMNS);
    return (struct item_list){0};
}

/* The same for a list that may not have more items than there are columns. */
static struct item_list read_list_for_columns(struct scene_parser *parser,
                                              const struct section *section, const char *key,
                                              const struct table_plan *plan)
{
    struct item_list list = read_list(parser, section, key);
    if (plan->column_count == 0 || list.count <= plan->column_count)
        return list;
    parser_errorf(parser, section, key, "%s: this lists %d, and \"columns\" only %d; remove some",
                  key, list.count, plan->column_count);
    return (struct item_list){0};
}

static const struct text_template *parse_template(struct scene_parser *parser,
                                                  const struct section *section, const char *key,
                                                  const char *text, bool allows_row)
{
    struct error error;
    struct expression_parser expressions = scene_expression_parser(parser->scene, &error);
    expressions.allows_row = allows_row;
    const struct text_template *template = template_parse(&expressions, text);
    if (!template)
        parser_add_key_error(parser, section, key, &error);
    return template;
}

/* The first column of the data that a text shows, which is the text's title. */
static const char *first_column_in(const struct text_template *text)
{
    for (const struct template_part *part = &text->first; part->reference; part = part->next)
        if (part->reference->is_row && part->reference->steps)
            return part->reference->steps->key;
    return NULL;
}

static void read_columns(struct scene_parser *parser, const struct section *section,
                         struct table_plan *plan)
{
    struct item_list list = read_list(parser, section, "columns");
    plan->column_count = list.count;
    for (int i = 0; i < list.count; i++) {
        struct table_column *column = &plan->columns[i];
        const char *item = list.items[i];
        if (*item && !strchr(item, '{'))
            column->name = item;
        else if ((column->text = parse_template(parser, section, "columns", item, true)))
            column->name = first_column_in(column->text);
        if (column->text && *item && template_constant(column->text))
            parser_errorf(parser, section, "columns",
                          "columns: \"%.60s\" shows no value; write a cell as {row.COLUMN}", item);
    }
}

static void read_header(struct scene_parser *parser, const struct section *section,
                        struct table_plan *plan)
{
    const struct entry *entry = find_entry(section, "header");
    struct error ignored;
    if (!entry || parse_switch(entry->value, &plan->has_header, &ignored))
        return;
    plan->has_header = true;
    struct item_list list = read_list_for_columns(parser, section, "header", plan);
    if (list.count == 1 && plan->column_count > 1)
        parser_errorf(parser, section, "header",
                      "header: \"%.60s\" is not on, off or a list of titles; put commas between "
                      "the titles of the %d columns",
                      entry->value, plan->column_count);
    for (int i = 0; i < list.count; i++)
        plan->columns[i].title = parse_template(parser, section, "header", list.items[i], false);
}

static void read_alignments(struct scene_parser *parser, const struct section *section,
                            struct table_plan *plan)
{
    struct item_list list = read_list_for_columns(parser, section, "column-align", plan);
    for (int i = 0; i < MAX_TABLE_COLUMNS; i++) {
        struct error error;
        plan->columns[i].align = -1;
        if (i < list.count && !parse_align(list.items[i], &plan->columns[i].align, &error))
            parser_add_key_error(parser, section, "column-align", &error);
    }
}

void table_columns_read(struct scene_parser *parser, const struct section *section,
                        struct table_plan *plan)
{
    read_columns(parser, section, plan);
    read_header(parser, section, plan);
    read_alignments(parser, section, plan);
}

/* Sets one of *pixels and *percent, or neither for `auto`. */
static bool parse_column_width(const char *text, int *pixels, struct ratio *percent,
                               struct error *error)
{
    const char *at = text;
    struct ratio number;
    if (scan_number(&at, &number) && scan_word(&at, "%") && scan_end(&at) && number.num > 0 &&
        number.num / 100 <= number.den) {
        *percent = number;
        return true;
    }
    return is_word(text, "auto") || is_word(text, "*") || parse_text_width(text, pixels, error) ||
           fail_value(error, text, "pixels such as 200, a share such as 25%, or auto");
}

void table_widths_read(struct scene_parser *parser, const struct section *section,
                       struct table_plan *plan)
{
    struct item_list list = read_list_for_columns(parser, section, "widths", plan);
    int64_t sum = 0;
    int in_pixels = 0;
    for (int i = 0; i < list.count; i++) {
        int *width = &plan->columns[i].width;
        struct ratio percent = {0, 1};
        struct error error;
        if (!parse_column_width(list.items[i], width, &percent, &error))
            parser_add_key_error(parser, section, "widths", &error);
        in_pixels += *width > 0;
        if (percent.num > 0)
            *width = max64(mul_div_floor(plan->width, percent.num, percent.den) / 100, 1);
        sum += *width;
    }
    bool has_width = find_entry(section, "width") || find_entry(section, "size");
    if (!has_width && in_pixels > 0 && in_pixels == max64(plan->column_count, list.count))
        plan->width = min64(sum, MAX_SIDE);
    if (sum > plan->width && (has_width || in_pixels == 0 || sum > MAX_SIDE))
        parser_errorf(parser, section, "widths",
                      "widths: they add up to %d pixels, and the table has %d; lower one", (int)sum,
                      plan->width);
    else
        plan->width = max64(plan->width, sum);
}
