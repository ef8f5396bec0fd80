#include "base/data_node.h"

#include <string.h>

#include "base/unicode.h"

/* Only the plain form of a number is an index, so that "007" can be a row's first cell. */
static bool parse_index(const char *step, uint32_t *index)
{
    size_t digits = strspn(step, "0123456789");
    if (digits == 0 || digits > 9 || step[digits] || (digits > 1 && *step == '0'))
        return false;
    for (*index = 0; *step; step++)
        *index = *index * 10 + (uint32_t)(*step - '0');
    return true;
}

const struct data_node *data_node_find(const struct data_node *node, const char *step)
{
    if (!node)
        return NULL;
    uint32_t index;
    if (node->kind == DATA_LIST && parse_index(step, &index) && index < node->count)
        return &node->children[index];

    const struct data_node *in_other_case = NULL;
    for (uint32_t i = 0; i < node->count; i++) {
        const struct data_node *child = &node->children[i];
        if (!child->key)
            continue;
        if (strcmp(child->key, step) == 0)
            return child;
        if (!in_other_case && texts_match_in_any_case(child->key, step))
            in_other_case = child;
    }
    return in_other_case;
}

const struct data_node *data_node_header(const struct data_node *node)
{
    /* The header is stored just before the first row. */
    return node && node->has_header ? node->children - 1 : NULL;
}

int data_node_row_with_name(const struct data_node *node, const char *column)
{
    for (uint32_t i = 0; i < node->count && node->children[i].sheet_row; i++) {
        const struct data_node *row = &node->children[i];
        for (uint32_t k = 0; k < row->count; k++)
            if (texts_match_in_any_case(row->children[k].text, column))
                return row->sheet_row;
    }
    return 0;
}
