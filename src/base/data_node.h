/* A value that a scene can show: a text, or a tree of texts from a CSV or JSON file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MAX_HEADER_ROW 100

enum data_kind {
    DATA_TEXT,
    DATA_LIST,
    DATA_RECORD
};

/*
 * A CSV file is a list of records. Each row's key is its first cell, and each cell's key is the
 * name of its column. A short row lacks its last cells.
 */
struct data_node {
    enum data_kind kind : 8;
    bool has_header;    /* for data_node_header() */
    uint16_t sheet_row; /* of a CSV row: its number in a spreadsheet, up to MAX_HEADER_ROW; or 0 */
    uint32_t count;
    const char *key;  /* its name in its parent, or NULL */
    const char *text; /* valid UTF-8; "" for a list or a record */
    const struct data_node *children;
};

/*
 * One step of a path: a key or column in any letter case, an index from 0, or a CSV row by its
 * first cell. An index goes before a first cell, and the same letter case before another. NULL if
 * there is no such child, or if `node` is NULL.
 */
const struct data_node *data_node_find(const struct data_node *node, const char *step);

/* The header of a CSV file, as a record whose keys and texts are the columns' names. Or NULL. */
const struct data_node *data_node_header(const struct data_node *node);

/* The `sheet_row` of the first row of a CSV file that could be a header with this column. Or 0. */
int data_node_row_with_name(const struct data_node *node, const char *column);
