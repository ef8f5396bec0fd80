/*
 * Each cell in view has a content slot. A cell's request holds its place and its style too, so the
 * texts, the columns and the backgrounds of a page all change when its answers arrive.
 */
#include "engine/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "engine/pager.h"
#include "engine/table_data.h"
#include "engine/table_widths.h"
#include "engine/text_content.h"

/* Columns with no width are as wide as the first rows need, so they stay as pages turn. */
#define MEASURED_ROWS 200

enum {
    FIELD_PAGE,
    FIELD_PAGES,
    FIELD_COUNT
};

struct table {
    struct layer layer;
    ARRAY(uint32_t) picked; /* the indexes of the rows for which `where` holds */
    uint32_t row_count;     /* after `where` */
    uint64_t rows_version;  /* of the values that decide on those rows */
    struct pager pager;
    uint32_t page; /* from 0, as `value` has it */

    struct live_value value;
    struct data_node record, fields[FIELD_COUNT];
    char numbers[FIELD_COUNT][12];

    int column_count, widths[MAX_TABLE_COLUMNS];
    bool needs_rows, needs_widths, needs_cells;
    bool has_warned;
    struct content_slot *slots; /* row by row, with the header first */
    struct text_buffer text, request;
};

static const struct table_plan *plan_of(const struct table *table)
{
    return table->layer.plan->data;
}

static struct scope scope_of(const struct table *table, const struct data_node *row)
{
    return (struct scope){table->layer.context, row};
}

static const struct data_node *rows_of(const struct table *table)
{
    return reference_node(plan_of(table)->data, scope_of(table, NULL));
}

/* NULL after the last row. */
static const struct data_node *row_at(const struct table *table, const struct data_node *rows,
                                      uint64_t index)
{
    if (index >= table->row_count)
        return NULL;
    return &rows->children[plan_of(table)->where ? table->picked.items[index] : index];
}

static int slots_per_line(const struct table_plan *plan)
{
    return plan->column_count ? plan->column_count : MAX_TABLE_COLUMNS;
}

/* A line is the header or a row. */
static int line_count(const struct table_plan *plan)
{
    return plan->has_header + plan->rows_per_page;
}

static struct content_slot *slot_at(const struct table *table, int line, int column)
{
    return &table->slots[line * slots_per_line(plan_of(table)) + column];
}

static flicks age_of(const struct table *table)
{
    return layer_age(&table->layer).time;
}

/* Brings `page` and its text to the present. Returns whether they have changed. */
static bool set_page(struct table *table)
{
    uint32_t page = pager_page(&table->pager, age_of(table));
    if (page == table->page)
        return false;
    table->page = page;
    table->needs_cells = true;
    snprintf(table->numbers[FIELD_PAGE], sizeof *table->numbers, "%u", page + 1);
    return true;
}

/* Call this after a change of the pager. */
static void publish(struct table *table, bool count_changed)
{
    if (count_changed)
        snprintf(table->numbers[FIELD_PAGES], sizeof *table->numbers, "%u", table->pager.count);
    if (set_page(table) || count_changed)
        live_value_changed(table->layer.context, &table->value);
}

/* Unless turns are events, the page is computed only when it is read. */
static void refresh_value(struct live_value *value)
{
    struct table *table = (struct table *)((char *)value - offsetof(struct table, value));
    if (!plan_of(table)->turns_are_events && set_page(table))
        value->version++;
}

static void warn_of_mistakes(struct table *table, const struct data_node *rows)
{
    const struct table_plan *plan = plan_of(table);
    const struct live_value *data = table->layer.context->values[plan->data->value];
    struct error error;
    bool is_right = table_check_rows(plan, data->root, rows, &error);
    for (size_t i = 0; is_right && i < plan->use_count; i++)
        is_right = table_check_column(&plan->uses[i], rows, &error);
    if (is_right)
        table->has_warned = false;
    else
        effect_queue_warn(&table->layer.context->effects, &table->has_warned, "[table %.60s] %s",
                          plan->name, error.message);
}

/* If memory runs out, the table has no rows until a later call succeeds. */
static void pick_rows(struct table *table)
{
    const struct table_plan *plan = plan_of(table);
    const struct data_node *rows = rows_of(table);
    uint32_t count = rows ? rows->count : 0;
    warn_of_mistakes(table, rows);
    table->needs_rows = plan->where && !array_reserve(&table->picked, count);
    table->row_count = plan->where ? 0 : count;
    for (uint32_t i = 0; plan->where && !table->needs_rows && i < count; i++)
        if (condition_holds(plan->where, scope_of(table, &rows->children[i])))
            table->picked.items[table->row_count++] = i;
}

static void count_pages(struct table *table)
{
    uint32_t per_page = plan_of(table)->rows_per_page;
    uint32_t pages = max64((table->row_count + per_page - 1) / per_page, 1);
    if (pages == table->pager.count)
        return;
    pager_set_count(&table->pager, pages, age_of(table));
    publish(table, true);
}

static void update_rows(struct table *table)
{
    const struct layer *layer = &table->layer;
    const struct table_plan *plan = plan_of(table);
    uint64_t version = live_values_version(layer->context, plan->data->reads) +
                       (plan->where ? live_values_version(layer->context, plan->where->reads) : 0);
    if (version == table->rows_version && !table->needs_rows)
        return;
    pick_rows(table);
    table->rows_version = version;
    table->needs_widths = table->needs_cells = true;
}

static void values_changed(struct layer *layer)
{
    struct table *table = (struct table *)layer;
    update_rows(table);
    count_pages(table);
    table->needs_widths = table->needs_cells = true;
}

/* Puts the text of a cell in table->text. A NULL row is the header. */
static bool read_cell(struct table *table, const struct data_node *rows,
                      const struct data_node *row, int column)
{
    return (row ? table_cell_text : table_title)(plan_of(table), rows, column, scope_of(table, row),
                                                 &table->text);
}

/* Sets the column's width to what its texts need. */
static bool measure_column(struct table *table, const struct data_node *rows, int column)
{
    const struct table_plan *plan = plan_of(table);
    int longest = plan->font_size;
    for (int64_t i = -plan->has_header; i < min64(table->row_count, MEASURED_ROWS); i++) {
        if (!read_cell(table, rows, i < 0 ? NULL : row_at(table, rows, i), column))
            return false;
        longest = max64(longest, table_estimate_width(table->text.bytes, plan->font_size));
    }
    table->widths[column] = longest + 2 * plan->padding;
    return true;
}

static bool set_widths(struct table *table, const struct data_node *rows)
{
    const struct table_plan *plan = plan_of(table);
    table->column_count = table_column_count(plan, rows);
    for (int column = 0; column < table->column_count; column++)
        if (!plan->columns[column].width && !measure_column(table, rows, column))
            return false;
    table_share_width(plan, table->widths, table->column_count);
    return true;
}

static int style_of_row(const struct table *table, const struct data_node *row)
{
    const struct table_plan *plan = plan_of(table);
    for (int i = 0; row && i < plan->style_condition_count; i++)
        if (condition_holds(plan->style_conditions[i], scope_of(table, row)))
            return FIRST_ROW_STYLE + i;
    return row ? ROW_STYLE_PLAIN : ROW_STYLE_NONE;
}

static bool request_cell(struct table *table, struct content_slot *slot,
                         struct table_cell_format format, const char *text)
{
    struct text_buffer *request = &table->request;
    if (format.style == ROW_STYLE_NONE && !slot->content && !slot->is_pending && !slot->has_failed)
        return true;
    text_buffer_truncate(request, 0);
    return text_buffer_append(request, (const char *)&format, sizeof format) &&
           text_buffer_append(request, text, strlen(text)) &&
           content_slot_request(slot, (struct bytes){(uint8_t *)request->bytes, request->length});
}

static bool request_line(struct table *table, const struct data_node *rows, int line)
{
    const struct table_plan *plan = plan_of(table);
    bool is_header = plan->has_header && line == 0;
    uint64_t index = (uint64_t)table->page * plan->rows_per_page + line - plan->has_header;
    const struct data_node *row = is_header ? NULL : row_at(table, rows, index);
    int style = is_header ? ROW_STYLE_HEADER : style_of_row(table, row);
    int filled = style == ROW_STYLE_NONE ? 0 : table->column_count;

    for (int column = 0, x = 0; column < filled; x += table->widths[column++]) {
        int width = clamp64(plan->width - x, 0, table->widths[column]);
        int padding = min64(plan->padding, width / 4);
        struct table_cell_format format = {x + padding, width - 2 * padding, (int16_t)style,
                                           (int16_t)plan->columns[column].align};
        if (!read_cell(table, rows, row, column) ||
            !request_cell(table, slot_at(table, line, column), format, table->text.bytes))
            return false;
    }
    for (int column = filled; column < slots_per_line(plan); column++)
        if (!request_cell(table, slot_at(table, line, column),
                          (struct table_cell_format){.style = ROW_STYLE_NONE}, ""))
            return false;
    return true;
}

/*
 * What fails for lack of memory is tried again before the next frame. The rows are also out of date
 * if changes were cut short. The pages then stay, since a new count would start those again.
 */
static void update(struct layer *layer)
{
    struct table *table = (struct table *)layer;
    bool is_retry = table->needs_rows;
    update_rows(table);
    if (is_retry)
        count_pages(table);
    refresh_value(&table->value);
    if (!table->needs_cells)
        return;
    const struct data_node *rows = rows_of(table);
    if (table->needs_widths && !set_widths(table, rows))
        return;
    table->needs_widths = false;
    for (int line = 0; line < line_count(plan_of(table)); line++)
        if (!request_line(table, rows, line))
            return;
    table->needs_cells = false;
}

/* A cell that could not be made is empty, because its old text belongs to another row. */
static const struct table_cell *cell_at(const struct table *table, int line, int column)
{
    static const struct table_cell none = {.format.style = ROW_STYLE_NONE};
    static const struct table_cell empty = {.format.style = ROW_STYLE_PLAIN};
    const struct content_slot *slot = slot_at(table, line, column);
    if (slot->has_failed)
        return &empty;
    return slot->content ? (const struct table_cell *)slot->content : &none;
}

/* Each row has the table's own background, and over that its style's or a stripe. */
static int background_of(const struct table *table, int line, bool is_top)
{
    const struct table_plan *plan = plan_of(table);
    int style = cell_at(table, line, 0)->format.style, own = FIRST_ROW_STYLE_PICTURE + style;
    if (style == ROW_STYLE_NONE)
        return ROW_PICTURE_CLEAR;
    if (!is_top)
        return FIRST_ROW_STYLE_PICTURE + ROW_STYLE_PLAIN;
    if (style != ROW_STYLE_PLAIN && !rect_is_empty(plan->row_pictures[own]->box))
        return own;
    if (style == ROW_STYLE_HEADER)
        return ROW_PICTURE_RULE;
    return (line - plan->has_header) % 2 ? ROW_PICTURE_STRIPE : ROW_PICTURE_CLEAR;
}

static bool draw_backgrounds(const struct table *table, struct list_builder *builder, bool is_top)
{
    const struct table_plan *plan = plan_of(table);
    if (!builder_begin(builder, plan->row_pictures, plan->row_picture_count, line_count(plan)))
        return false;
    for (int line = 0; line < line_count(plan); line++) {
        int picture = background_of(table, line, is_top);
        int y = picture == ROW_PICTURE_RULE ? plan->row_height - plan->rule_height
                                            : line * plan->row_height;
        builder_add(builder, picture, (struct point){0, y}, builder->opacity);
    }
    builder_end(builder)->still = true;
    return true;
}

/* An empty cell has a batch too, so that the cells after it keep their batches' ids. */
static bool draw_cell(const struct table_cell *cell, int y, struct list_builder *builder)
{
    if (cell->rendered && cell->rendered->pictures.count > 0)
        return builder_add_text(builder, cell->rendered, (struct point){cell->format.x, y});
    return builder_begin(builder, NULL, 0, 0) && builder_end(builder);
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    const struct table *table = (struct table *)layer;
    const struct table_plan *plan = plan_of(table);
    struct size size = {plan->width, line_count(plan) * plan->row_height};
    struct instance instance = layer_instance(layer, layer_instance_position(layer, size), size);
    *steady_until = pager_next_turn(&table->pager, age_of(table));
    if (!builder_enter_instance(builder, &instance) || !draw_backgrounds(table, builder, false) ||
        !draw_backgrounds(table, builder, true))
        return false;
    for (int line = 0; line < line_count(plan); line++) {
        for (int column = 0; column < slots_per_line(plan); column++) {
            const struct table_cell *cell = cell_at(table, line, column);
            if (cell->format.style == ROW_STYLE_NONE)
                break;
            if (!draw_cell(cell, line * plan->row_height, builder))
                return false;
            builder->list->batches.items[builder->list->batches.count - 1].still = true;
        }
    }
    return true;
}

static flicks next_event(const struct layer *layer)
{
    const struct table *table = (const struct table *)layer;
    const struct pager *pager = &table->pager;
    return plan_of(table)->turns_are_events ? pager_next_turn(pager, pager->start_time) : NEVER;
}

static struct action_list fire(struct layer *layer)
{
    struct table *table = (struct table *)layer;
    pager_set_count(&table->pager, table->pager.count, age_of(table));
    publish(table, false);
    return (struct action_list){0};
}

static void step(struct layer *layer, int direction)
{
    struct table *table = (struct table *)layer;
    update_rows(table); /* an earlier action of the same list may have changed them */
    count_pages(table);
    pager_step(&table->pager, direction, age_of(table));
    publish(table, false);
}

static struct live_value *value(struct layer *layer)
{
    return &((struct table *)layer)->value;
}

static void init_value(struct table *table)
{
    static const char *const keys[] = {[FIELD_PAGE] = "page", [FIELD_PAGES] = "pages"};
    for (int i = 0; i < FIELD_COUNT; i++) {
        table->numbers[i][0] = '1';
        table->fields[i] = (struct data_node){.key = keys[i], .text = table->numbers[i]};
    }
    table->record = (struct data_node){
        .kind = DATA_RECORD, .count = FIELD_COUNT, .text = "", .children = table->fields};
    table->value = (struct live_value){.root = &table->record, .refresh = refresh_value};
}

static bool init(struct layer *layer)
{
    struct table *table = (struct table *)layer;
    const struct table_plan *plan = plan_of(table);
    table->pager = (struct pager){.page_time = plan->page_time, .count = 1};
    table->needs_rows = true;
    init_value(table);
    int count = line_count(plan) * slots_per_line(plan);
    table->slots = calloc(count, sizeof *table->slots);
    for (int i = 0; table->slots && i < count; i++)
        content_slot_init(&table->slots[i], layer, &plan->cell_maker);
    return table->slots && text_buffer_set(&table->text, "");
}

static void finish(struct layer *layer)
{
    struct table *table = (struct table *)layer;
    const struct table_plan *plan = plan_of(table);
    for (int i = 0; table->slots && i < line_count(plan) * slots_per_line(plan); i++)
        content_slot_finish(&table->slots[i]);
    free(table->slots);
    free(table->picked.items);
    text_buffer_finish(&table->text);
    text_buffer_finish(&table->request);
}

static void copy_state(struct layer *layer, struct layer *old_layer)
{
    struct table *table = (struct table *)layer;
    const struct table *old = (struct table *)old_layer;
    table->pager = old->pager;
    table->has_warned = old->has_warned;
    table->needs_rows = true;
    publish(table, true);
    change_queue_add_layer(&layer->context->changes, layer);
}

const struct layer_ops table_ops = {
    .struct_size = sizeof(struct table),
    .parts_overlap = true,
    .init = init,
    .finish = finish,
    .draw = draw,
    .next_event = next_event,
    .fire = fire,
    .step = step,
    .update = update,
    .value = value,
    .values_changed = values_changed,
    .copy_state = copy_state,
};
