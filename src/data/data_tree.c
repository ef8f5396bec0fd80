#include "data/data_tree.h"

#include <stdlib.h>

#include "base/hash.h"

bool data_reserve(struct budget *budget, uint64_t bytes, struct error *error)
{
    return budget_reserve(budget, bytes, error) ||
           fail_input(error, "the data takes the scene over its limit of memory; use a smaller "
                             "file, or raise --max-memory");
}

struct data_tree *data_tree_create(struct data_tree_size size, struct budget *budget,
                                   struct error *error)
{
    uint64_t bytes = sizeof(struct data_tree) + (uint64_t)size.nodes * sizeof(struct data_node) +
                     size.text_bytes;
    if (!data_reserve(budget, bytes, error))
        return NULL;
    budget_release(budget, bytes);
    struct data_tree *tree = calloc(1, bytes);
    if (!tree) {
        (void)fail_memory(error);
        return NULL;
    }
    tree->references = 1;
    tree->bytes = bytes;
    tree->free_nodes = (struct data_node *)(tree + 1);
    tree->free_text = (char *)(tree->free_nodes + size.nodes);
    return tree;
}

struct data_tree *data_tree_ref(struct data_tree *tree)
{
    if (tree)
        tree->references++;
    return tree;
}

void data_tree_unref(struct data_tree *tree)
{
    if (tree && --tree->references == 0)
        free(tree);
}

struct data_node *data_tree_add_nodes(struct data_tree *tree, size_t count)
{
    tree->free_nodes += count;
    return tree->free_nodes - count;
}

char *data_tree_add_text(struct data_tree *tree, const char *text, size_t length)
{
    char *copy = tree->free_text;
    for (size_t i = 0; i < length; i++)
        if (text[i] != '\r')
            *tree->free_text++ = text[i];
        else if (i + 1 == length || text[i + 1] != '\n')
            *tree->free_text++ = '\n';
    *tree->free_text++ = '\0';
    return copy;
}

/* Every key is among the texts, so the texts and the shape of the tree are all of its content. */
void data_tree_seal(struct data_tree *tree)
{
    const char *texts = (const char *)tree->free_nodes;
    uint64_t hash = hash_bytes(tree->root.kind, texts, tree->free_text - texts);
    for (const struct data_node *node = (const void *)(tree + 1); node < tree->free_nodes; node++)
        hash = hash_add(hash, (uint64_t)node->count << 8 | node->kind);
    tree->hash = hash;
}
