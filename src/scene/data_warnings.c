#include "scene/data_warnings.h"

#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/text.h"
#include "base/unicode.h"
#include "engine/data_provider.h"

/* Of the nodes that a path may lead to, only so many are looked at. */
#define MAX_NODES 2000
#define MAX_LISTED_NAMES 50

typedef ARRAY(const struct data_node *) node_list;

static void warn(struct data_use use, const char *format, ...) PRINTF_LIKE(2);

static void warn(struct data_use use, const char *format, ...)
{
    char message[1000];
    va_list arguments;
    va_start(arguments, format);
    text_format_line(message, sizeof message, format, arguments);
    va_end(arguments);
    diagnostics_warn(use.parser->diagnostics, use.parser->file, use.line, message);
}

/* Following a path */

static void add_node(struct data_use use, node_list *nodes, const struct data_node *node)
{
    if (node && nodes->count < MAX_NODES && !array_push(nodes, node))
        parser_out_of_memory(use.parser);
}

/* A NULL key leads to all children, as `*` does and `[VAR]` may. */
static node_list children_of(struct data_use use, node_list nodes, const char *key)
{
    node_list children = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        const struct data_node *node = nodes.items[i];
        if (key)
            add_node(use, &children, data_node_find(node, key));
        for (uint32_t k = 0; !key && k < node->count && children.count < MAX_NODES; k++)
            add_node(use, &children, &node->children[k]);
    }
    return children;
}

static void descend(struct data_use use, node_list *nodes, const char *key)
{
    node_list children = children_of(use, *nodes, key);
    free(nodes->items);
    *nodes = children;
}

static const char *key_of(const struct path_step *step)
{
    return step->kind == STEP_ALL ? NULL : step->key;
}

/* NULL if the reference is not to a data file. A player prints no warnings, so it gets NULL too. */
static const struct data_node *root_of(struct data_use use, const struct reference *reference)
{
    const struct scene_parser *parser = use.parser;
    if (parser->request->allows_broken_data || reference->is_row ||
        reference->value >= parser->scene->plan.provider_count)
        return NULL;
    const struct provider_plan *provider = &parser->providers[reference->value];
    const struct data_plan *data = provider->ops == &data_provider_ops ? provider->data : NULL;
    return data ? data->first_root : NULL;
}

/* All that a reference may stand for. The caller frees the items. */
static node_list nodes_of(struct data_use use, const struct reference *reference)
{
    node_list nodes = {0};
    if (reference->is_row && use.rows) {
        nodes = nodes_of(use, use.rows);
        descend(use, &nodes, NULL);
    } else {
        add_node(use, &nodes, root_of(use, reference));
    }
    for (const struct path_step *step = reference->steps; step; step = step->next)
        descend(use, &nodes, key_of(step));
    return nodes;
}

/* Paths that give nothing */

static void offer_keys(struct suggestion *names, const struct data_node *node)
{
    for (uint32_t i = 0; i < node->count && i < MAX_LISTED_NAMES; i++)
        if (node->children[i].key)
            suggestion_offer(names, node->children[i].key);
}

static void warn_of_missing_step(struct data_use use, const char *name,
                                 const struct data_node *root, const struct data_node *node,
                                 const char *key)
{
    struct suggestion names = {.typed = key};
    offer_keys(&names, node);
    int row = node == data_node_header(root) ? data_node_row_with_name(root, key) : 0;
    if (row)
        warn(use,
             "[data %.60s] has no column \"%.60s\"; if row %d names the columns, add header = %d "
             "to that section",
             name, key, row, row);
    else
        warn(use,
             "[data %.60s] has no \"%.60s\" on this path, so the value is empty; at that step it "
             "has %s",
             name, key,
             *names.offered            ? names.offered
             : node->kind == DATA_LIST ? "a list, so write an index from 0, or *"
                                       : "a single value, so end the path there");
}

static void warn_of_early_end(struct data_use use, const char *name, const struct data_node *node)
{
    struct suggestion names = {.typed = ""};
    offer_keys(&names, node);
    bool is_list = node->kind == DATA_LIST;
    warn(use, "the path into [data %.60s] ends at %s, so the value is empty; add a dot and %s%s",
         name, is_list ? "a list" : "a row or an object",
         is_list ? "an index from 0, * or count" : "one of ", is_list ? "" : names.offered);
}

/* A list may grow, and an empty value may be filled later. So these steps are not mistakes. */
static bool may_exist_later(const struct data_node *node, const struct path_step *step)
{
    const char *key = key_of(step);
    if (node->kind == DATA_TEXT)
        return !*node->text;
    return node->count == 0 || !key || (step->kind == STEP_COUNT && !step->next) ||
           (node->kind == DATA_LIST && !key[strspn(key, "0123456789")]);
}

static bool holds_a_value(node_list nodes)
{
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.items[i]->count == 0)
            return true;
    return false;
}

static void warn_of_path(struct data_use use, const struct reference *reference, bool needs_value)
{
    const struct data_node *root = root_of(use, reference);
    if (!root)
        return;
    const char *name = use.parser->providers[reference->value].name;
    node_list nodes = {0};
    add_node(use, &nodes, root);
    for (const struct path_step *step = reference->steps; step && nodes.count; step = step->next) {
        const struct data_node *node = nodes.items[0];
        descend(use, &nodes, key_of(step));
        if (nodes.count == 0 && !may_exist_later(node, step)) {
            warn_of_missing_step(use, name, root, node, key_of(step) ? step->key : "*");
        } else if (node->has_header && step->kind != STEP_COUNT) {
            /* The header stands for any row, since a short row lacks its last cells. */
            nodes.count = 0;
            add_node(use, &nodes, data_node_header(node));
        }
    }
    if (needs_value && nodes.count > 0 && !holds_a_value(nodes))
        warn_of_early_end(use, name, nodes.items[0]);
    free(nodes.items);
}

/* Cells that do not suit their use */

/* 1,299 is doubtful unless other cells have decimal commas, and 1.299 only if they have. */
static void warn_of_thousands(struct data_use use, node_list cells)
{
    bool has_commas = false;
    for (size_t i = 0; i < cells.count; i++)
        has_commas |= decimal_mark(cells.items[i]->text) == ',' &&
                      !decimal_looks_like_thousands(cells.items[i]->text);
    for (size_t i = 0; i < cells.count; i++) {
        const char *text = cells.items[i]->text;
        if (decimal_looks_like_thousands(text) && decimal_mark(text) == (has_commas ? '.' : ',')) {
            warn(use,
                 "\"%.60s\" in the data counts as a number with three decimals; if it means "
                 "thousands, save it without the \"%c\"",
                 text, decimal_mark(text));
            return;
        }
    }
}

static void warn_of_texts(struct data_use use, node_list cells)
{
    for (size_t i = 0; i < cells.count; i++) {
        const char *text = cells.items[i]->text;
        if (*text && !decimal_is_number(text)) {
            warn(use,
                 "\"%.60s\" in the data is not a number, so it is neither less nor more than one; "
                 "save plain numbers, and put any unit in the scene's text",
                 text);
            return;
        }
    }
}

static bool means_no(const char *text)
{
    static const char *const words[] = {"-",   "–",   "n",   "nein", "non", "nee",
                                        "nej", "nei", "não", "nie",  "ne",  "нет"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (texts_match_in_any_case(text, words[i]))
            return true;
    return false;
}

static size_t count_rows(struct data_use use)
{
    node_list rows = nodes_of(use, &(struct reference){.is_row = true});
    free(rows.items);
    return rows.count;
}

/* A column of remarks has different words too, but there the empty cells are the false ones. */
static void warn_of_true_words(struct data_use use, node_list cells, const char *column)
{
    const char *first = NULL, *other = NULL, *no = NULL;
    bool has_false = false;
    for (size_t i = 0; i < cells.count; i++) {
        const char *text = cells.items[i]->text;
        has_false |= !text_is_true(text);
        if (!text_is_true(text) || decimal_is_number(text))
            continue;
        if (means_no(text))
            no = text;
        else if (!first)
            first = text;
        else if (!texts_match_in_any_case(text, first))
            other = text;
    }
    const char *quote = strpbrk(column, " .:{}[]=!<>") ? "\"" : "";
    if (no)
        warn(use,
             "\"%.60s\" in the column %.60s counts as true; leave such cells empty, or compare "
             "with the word for yes, as in row.%s%.60s%s == \"%.60s\"",
             no, column, quote, column, quote, first ? first : "yes");
    else if (other && !has_false && cells.count == count_rows(use))
        warn(use,
             "\"%.60s\" and \"%.60s\" in the column %.60s both count as true; compare with one, as "
             "in row.%s%.60s%s == \"%.60s\"",
             first, other, column, quote, column, quote, first);
}

static void warn_of_comparison(struct data_use use, const struct comparison *comparison)
{
    const struct reference *left = comparison->left;
    warn_of_path(use, left, comparison->right != NULL);
    for (const struct template_part *part = comparison->right ? &comparison->right->first : NULL;
         part && part->reference; part = part->next)
        warn_of_path(use, part->reference, true);
    node_list cells = nodes_of(use, left);
    const char *constant = comparison->right ? template_constant(comparison->right) : NULL;
    bool is_ordering =
        comparison->outcomes != OUTCOME_EQUAL && comparison->outcomes != OUTCOMES_NOT_EQUAL;
    if (!comparison->right) {
        if (left->is_row && left->steps && left->steps->kind == STEP_KEY && !left->steps->next)
            warn_of_true_words(use, cells, left->steps->key);
    } else if (constant && decimal_is_number(constant)) {
        if (is_ordering)
            warn_of_texts(use, cells);
        if (is_ordering || !comparison->is_quoted)
            warn_of_thousands(use, cells);
    } else if (!constant && is_ordering) {
        warn_of_thousands(use, cells);
    }
    free(cells.items);
}

void warn_of_data_in_text(struct data_use use, const struct reference *reference)
{
    warn_of_path(use, reference, true);
    if (reference->format.places < 0)
        return;
    node_list cells = nodes_of(use, reference);
    warn_of_thousands(use, cells);
    free(cells.items);
}

void warn_of_data_in_condition(struct data_use use, const struct condition *condition)
{
    for (; condition; condition = condition->also)
        for (const struct comparison *part = condition->first; part; part = part->next)
            warn_of_comparison(use, part);
}
