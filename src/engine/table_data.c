#include "engine/table_data.h"

#include <stdio.h>

#include "base/integer.h"
#include "base/text.h"

#define MAX_KEY_BYTES 256

/* The node whose children stand for the columns: a CSV file's header, or else the first row. */
static const struct data_node *model_row(const struct data_node *rows)
{
    const struct data_node *header = data_node_header(rows);
    return header ? header : rows && rows->count > 0 ? rows->children : NULL;
}

int table_column_count(const struct table_plan *plan, const struct data_node *rows)
{
    const struct data_node *model = model_row(rows);
    if (plan->column_count > 0 || !model)
        return plan->column_count;
    return clamp64(model->count, 1, MAX_TABLE_COLUMNS);
}

/* A name such as "No." is a key, and one such as "to.city" may be a path. */
static const struct data_node *find_cell(const struct data_node *row, const char *name)
{
    const struct data_node *cell = data_node_find(row, name);
    const char *dot = strchr(name, '.');
    if (cell || !row || !dot)
        return cell;
    char key[MAX_KEY_BYTES];
    snprintf(key, sizeof key, "%.*s", (int)(dot - name), name);
    return find_cell(data_node_find(row, key), dot + 1);
}

static const char *key_of_column(const struct data_node *rows, int column)
{
    const struct data_node *model = model_row(rows);
    return model && (uint32_t)column < model->count ? model->children[column].key : NULL;
}

/* The rows of a JSON file may list their keys in any order, or be lists or plain texts. */
static const struct data_node *cell_at(const struct data_node *rows, const struct data_node *row,
                                       int column)
{
    const char *key = key_of_column(rows, column);
    if (row->kind == DATA_TEXT)
        return column == 0 ? row : NULL;
    if (key && !data_node_header(rows))
        return data_node_find(row, key);
    return (uint32_t)column < row->count ? &row->children[column] : NULL;
}

bool table_cell_text(const struct table_plan *plan, const struct data_node *rows, int column,
                     struct scope scope, struct text_buffer *out)
{
    const struct table_column *given = &plan->columns[column];
    if (given->text)
        return template_expand(given->text, scope, plan->separator, out);
    const struct data_node *cell =
        given->name ? find_cell(scope.row, given->name) : cell_at(rows, scope.row, column);
    return text_buffer_set(out, cell ? cell->text : "");
}

bool table_title(const struct table_plan *plan, const struct data_node *rows, int column,
                 struct scope scope, struct text_buffer *out)
{
    const struct table_column *given = &plan->columns[column];
    if (given->title)
        return template_expand(given->title, scope, plan->separator, out);
    const char *title = key_of_column(rows, column);
    if (plan->column_count > 0) {
        const struct data_node *in_data =
            given->name ? find_cell(model_row(rows), given->name) : NULL;
        title = in_data && in_data->key ? in_data->key : given->name;
    }
    return text_buffer_set(out, title ? title : "");
}

static bool has_column(const struct data_node *rows, const char *name)
{
    const struct data_node *header = data_node_header(rows);
    for (uint32_t i = 0; !header && i < rows->count; i++)
        if (find_cell(&rows->children[i], name))
            return true;
    return header && find_cell(header, name);
}

bool table_check_column(const struct column_use *use, const struct data_node *rows,
                        struct error *error)
{
    const struct data_node *model = model_row(rows);
    if (!model || find_cell(model, use->name))
        return true;
    struct suggestion suggestion = {.typed = use->name};
    for (uint32_t i = 0; i < model->count && i < MAX_TABLE_COLUMNS * 8; i++)
        if (model->children[i].key && *model->children[i].key)
            suggestion_offer(&suggestion, model->children[i].key);
    if ((use->is_condition && !data_node_header(rows) && !suggestion.best) ||
        has_column(rows, use->name))
        return true;
    int row = data_node_row_with_name(rows, use->name);
    if (row)
        return fail_input(error,
                          "%s: the data has no column \"%.60s\"; if row %d names the columns, add "
                          "header = %d to the [data] section",
                          use->key, use->name, row, row);
    return fail_input(error, "%s: the data has no column \"%.60s\"; %s", use->key, use->name,
                      *suggestion.offered
                          ? suggestion_advice(&suggestion, "it has %.700s", suggestion.offered)
                          : "its columns have no names, so give a number from 0");
}

/* Data that is a record of records is a list of rows too, but not one that holds a list of them. */
static const struct data_node *inner_list(const struct data_node *node)
{
    for (uint32_t i = 0; node->kind == DATA_RECORD && i < node->count; i++)
        if (node->children[i].kind == DATA_LIST && node->children[i].key)
            return &node->children[i];
    return NULL;
}

bool table_check_rows(const struct table_plan *plan, const struct data_node *root,
                      const struct data_node *rows, struct error *error)
{
    if (!root || (root->count == 0 && root->kind != DATA_RECORD) ||
        (rows && rows->kind != DATA_TEXT && (plan->data->steps || !inner_list(rows))))
        return true;
    if (data_node_header(root))
        return fail_input(error, "data: a CSV file is one list of rows; give only the name of its "
                                 "[data] section");
    const struct data_node *list = inner_list(root);
    return fail_input(error, "data: there is no list of rows at this path; %s%.60s",
                      list ? "the file has one at the key " : "give the path of a JSON array",
                      list ? list->key : "");
}
