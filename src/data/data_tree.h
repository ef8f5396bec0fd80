/* The content of a data file: nodes and their texts in one allocation, which never changes. */
#pragma once

#include "base/data_node.h"
#include "image/budget.h"

struct data_tree {
    _Atomic int references;
    size_t bytes;  /* of the allocation */
    uint64_t hash; /* equal for files that differ only in how they were saved */
    /* For the readers: the first node and the first byte of text that are not yet in use. */
    struct data_node *free_nodes;
    char *free_text;
    struct data_node root;
};

/* What a tree holds besides its root. Each text needs a byte more than its length. */
struct data_tree_size {
    size_t nodes, text_bytes;
};

/* As budget_reserve(), with a message about data. */
bool data_reserve(struct budget *budget, uint64_t bytes, struct error *error);

/*
 * A tree with one reference. It must fit in the budget, but is not added to it, since scenes may
 * share it. NULL on failure.
 */
struct data_tree *data_tree_create(struct data_tree_size size, struct budget *budget,
                                   struct error *error);

/* These take NULL. */
struct data_tree *data_tree_ref(struct data_tree *tree);
void data_tree_unref(struct data_tree *tree);

struct data_node *data_tree_add_nodes(struct data_tree *tree, size_t count);

/* Copies a text, with each CRLF or CR as one line feed. */
char *data_tree_add_text(struct data_tree *tree, const char *text, size_t length);

/* Sets the hash, once the tree is filled. */
void data_tree_seal(struct data_tree *tree);
