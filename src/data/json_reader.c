#include "data/json_reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "image/json.h"

/* Parsing and copying recurse, and musl gives a thread only 128 KiB of stack. */
#define MAX_DEPTH 100

/* Upper estimates of what jansson allocates, besides the characters. */
#define CONTAINER_BYTES 256
#define ITEM_BYTES 128

/*
 * jansson keeps only a number's value, which loses the 0 of 4.50 and the end of a long id. So it is
 * given a copy of the text in which each number is a string.
 */
struct quoted_text {
    char *data; /* NULL to only measure */
    size_t size;
    uint64_t parsed_bytes; /* the memory that jansson needs for it */
};

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && isdigit((uint8_t)*at))
        at++;
    return at;
}

/* The end of the longest valid number at `start`, or `start` if there is none. */
static const char *skip_number(const char *start, const char *end)
{
    const char *digits = start + (*start == '-'), *at = skip_digits(digits, end);
    if (at == digits)
        return start;
    if (*digits == '0')
        at = digits + 1;
    if (end - at >= 2 && *at == '.' && isdigit((uint8_t)at[1]))
        at = skip_digits(at + 1, end);
    if (end - at >= 2 && tolower((uint8_t)*at) == 'e') {
        digits = at + 1 + (at[1] == '+' || at[1] == '-');
        if (skip_digits(digits, end) > digits)
            at = skip_digits(digits, end);
    }
    return at;
}

/* The end of the string, the word or number, or else the one character at `at`. */
static const char *skip_token(const char *start, const char *end)
{
    const char *at = start;
    if (*at == '"') {
        for (at++; at < end && *at != '"'; at++)
            at += *at == '\\' && at + 1 < end;
        return at + (at < end);
    }
    while (at < end && (isalnum((uint8_t)*at) || *at == '.' || *at == '+' || *at == '-'))
        at++;
    return at + (at == start);
}

static void append(struct quoted_text *quoted, const char *text, size_t length)
{
    if (quoted->data)
        memcpy(quoted->data + quoted->size, text, length);
    quoted->size += length;
}

static bool quote_numbers(struct bytes text, struct quoted_text *quoted, struct error *error)
{
    const char *start = (const char *)text.data, *end = start + text.size;
    int depth = 0;
    for (const char *at = start, *next; at < end; at = next) {
        next = skip_token(at, end);
        bool is_number = skip_number(at, next) == next, opens = *at == '[' || *at == '{';
        append(quoted, "\"", is_number);
        append(quoted, at, next - at);
        append(quoted, "\"", is_number);

        quoted->parsed_bytes += opens ? CONTAINER_BYTES : *at == ',' || *at == ':' ? ITEM_BYTES : 0;
        depth += opens - (*at == ']' || *at == '}');
        if (depth > MAX_DEPTH)
            return fail_input(error, "line %zu: over the limit of %d levels of [ and {",
                              text_line_number(start, at - start), MAX_DEPTH);
    }
    quoted->parsed_bytes += quoted->size;
    return true;
}

/* Copying jansson's tree */

static const char *text_of(const json_t *json)
{
    return json_is_string(json)  ? json_string_value(json)
           : json_is_true(json)  ? "true"
           : json_is_false(json) ? "false"
                                 : "";
}

static void measure(json_t *json, struct data_tree_size *size)
{
    size->text_bytes += strlen(text_of(json)) + 1;
    size->nodes += json_array_size(json) + json_object_size(json);
    for (size_t i = 0; i < json_array_size(json); i++)
        measure(json_array_get(json, i), size);
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        size->text_bytes += strlen(json_object_iter_key(at)) + 1;
        measure(json_object_iter_value(at), size);
    }
}

static void copy(json_t *json, struct data_tree *tree, struct data_node *node)
{
    node->kind = json_is_array(json) ? DATA_LIST : json_is_object(json) ? DATA_RECORD : DATA_TEXT;
    node->text = data_tree_add_text(tree, text_of(json), strlen(text_of(json)));
    node->count = json_array_size(json) + json_object_size(json);
    struct data_node *child = data_tree_add_nodes(tree, node->count);
    node->children = child;
    for (size_t i = 0; i < json_array_size(json); i++)
        copy(json_array_get(json, i), tree, child++);
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        const char *key = json_object_iter_key(at);
        child->key = data_tree_add_text(tree, key, strlen(key));
        copy(json_object_iter_value(at), tree, child++);
    }
}

static bool fail_to_parse(const json_error_t *cause, struct error *error)
{
    if (json_error_code(cause) == json_error_premature_end_of_input)
        return fail_input(error,
                          "line %d: the JSON ends too early; close each quote, [ and {, or have "
                          "the program that writes it finish",
                          cause->line);
    if (json_error_code(cause) == json_error_null_character)
        return fail_input(error, "line %d: a text holds \\u0000; remove it", cause->line);
    return fail_input(
        error,
        "line %d: not valid JSON: %s; put texts in double quotes and commas between items, "
        "and leave out comments, NaN, and a comma after the last item",
        cause->line, cause->text);
}

static struct data_tree *parse(struct bytes text, struct budget *budget, struct error *error)
{
    json_t *json;
    json_error_t cause;
    if (!json_parse(text, JSON_DECODE_ANY, &json, &cause, budget, error) ||
        (!json && !fail_to_parse(&cause, error)))
        return NULL;
    struct data_tree_size size = {0};
    measure(json, &size);
    struct data_tree *tree = data_tree_create(size, budget, error);
    if (tree) {
        copy(json, tree, &tree->root);
        data_tree_seal(tree);
    }
    json_decref(json);
    return tree;
}

struct data_tree *json_read_tree(struct bytes text, struct budget *budget, struct error *error)
{
    struct quoted_text measured = {0};
    if (!quote_numbers(text, &measured, error) ||
        !data_reserve(budget, measured.size + measured.parsed_bytes, error))
        return NULL;
    struct data_tree *tree = NULL;
    struct quoted_text quoted = {.data = malloc(measured.size + 1)};
    if (quoted.data ? quote_numbers(text, &quoted, error) : fail_memory(error))
        tree = parse((struct bytes){(const uint8_t *)quoted.data, quoted.size}, budget, error);
    free(quoted.data);
    budget_release(budget, measured.size + measured.parsed_bytes);
    return tree;
}
