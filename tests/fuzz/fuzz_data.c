/* Any bytes as CSV and as JSON. Every text of the tree must be valid UTF-8. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "data/data_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_text(const char *text)
{
    while (*text)
        if (utf8_next(&text) < 0)
            abort();
}

static void check_node(const struct data_node *node)
{
    check_text(node->text);
    check_text(node->key ? node->key : "");
    if (node->has_header)
        check_node(data_node_header(node));
    for (uint32_t i = 0; i < node->count; i++)
        check_node(&node->children[i]);
}

static void read_as(const char *name, struct bytes file)
{
    struct budget budget = {.limit_bytes = 8 << 20};
    struct error error;
    struct data_tree *tree = data_file_parse(name, file, 0, &budget, &error);
    if (tree)
        check_node(&tree->root);
    data_tree_unref(tree);
    if (budget.used_bytes != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *terminated = calloc(size + 1, 1);
    if (!terminated)
        return 0;
    const struct bytes file = {memcpy(terminated, data, size), size};
    read_as("a.csv", file);
    read_as("a.json", file);
    free(terminated);
    return 0;
}
