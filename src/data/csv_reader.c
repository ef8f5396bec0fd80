#include "data/csv_reader.h"

#include <string.h>

#include "base/text.h"
#include "data/csv_scanner.h"
#include "data/csv_separator.h"

/* The text is scanned twice: to find the header and the size of the tree, and to fill the tree. */
struct csv_reader {
    struct csv_scanner scanner;
    size_t row;           /* the number of the present row; empty rows have none */
    uint32_t cells;       /* of the present row, up to its last filled one */
    uint32_t blank_cells; /* that follow those */
    uint32_t filled_cells;

    size_t sheet_row; /* the number that a spreadsheet gives the row that ended last */
    size_t row_end;   /* the offset at which that row ended */

    size_t wanted_header; /* a `sheet_row`, or 0 */
    bool found_header;
    size_t header_row;
    struct data_tree_size size, size_above; /* from the header on, and before the present row */

    struct data_tree *tree;
    struct data_node *records; /* the header, then the rows */
};

/* Returns how many cells the row grows by. Blank cells are kept only before a filled one. */
static uint32_t count_cell(struct csv_reader *reader, const char *cell, size_t length)
{
    if (!csv_cell_is_filled(cell, length)) {
        reader->blank_cells++;
        return 0;
    }
    uint32_t added = reader->blank_cells + 1;
    reader->cells += added;
    reader->blank_cells = 0;
    reader->filled_cells++;
    return added;
}

/* The scanner skips blank lines, which a spreadsheet shows as rows. */
static void count_sheet_row(struct csv_reader *reader)
{
    const char *text = (const char *)reader->scanner.text.data + reader->row_end;
    size_t length = reader->scanner.offset - reader->row_end, blanks = 0;
    while (blanks < length && strchr(" \t\r\n", text[blanks]))
        blanks++;
    reader->sheet_row += text_line_number(text, blanks) - 1;
    reader->row_end = reader->scanner.offset;
}

static void start_next_row(struct csv_reader *reader)
{
    reader->row += reader->cells > 0;
    reader->cells = reader->blank_cells = reader->filled_cells = 0;
}

/* Measuring */

static void measure_cell(struct csv_scanner *scanner, const char *cell, size_t length)
{
    struct csv_reader *reader = (struct csv_reader *)scanner;
    uint32_t added = count_cell(reader, cell, length);
    reader->size.nodes += added;
    reader->size.text_bytes += added ? added + length : 0;
}

static void measure_row(struct csv_scanner *scanner)
{
    struct csv_reader *reader = (struct csv_reader *)scanner;
    count_sheet_row(reader);
    bool is_header = reader->wanted_header
                         ? reader->sheet_row == reader->wanted_header && reader->cells > 0
                         : reader->filled_cells >= 2;
    if (!reader->found_header && is_header) {
        reader->found_header = true;
        reader->header_row = reader->row;
        reader->size.nodes -= reader->size_above.nodes;
        reader->size.text_bytes -= reader->size_above.text_bytes;
    }
    reader->size.nodes += reader->cells > 0;
    reader->size_above = reader->size;
    start_next_row(reader);
}

/* Filling */

/* Removes the white space around a column's name, and makes each run inside it one space. */
static void tidy_name(char *name)
{
    const char *end = name + strlen(name);
    char *out = name;
    for (const char *at = name; at < end;) {
        size_t blank = csv_blank_length(at, end - at);
        if (!blank)
            *out++ = *at;
        else if (out > name && out[-1] != ' ')
            *out++ = ' ';
        at += blank ? blank : 1;
    }
    out -= out > name && out[-1] == ' ';
    *out = '\0';
}

static void add_cell(struct csv_reader *reader, const char *cell, size_t length)
{
    const struct data_node *header = reader->records;
    struct data_node *record = &reader->records[reader->row - reader->header_row];
    struct data_node *node = data_tree_add_nodes(reader->tree, 1);
    char *text = data_tree_add_text(reader->tree, cell, length);
    *node = (struct data_node){.kind = DATA_TEXT, .text = text};
    if (record == header) {
        tidy_name(text);
        reader->tree->free_text = text + strlen(text) + 1;
        node->key = *text ? text : NULL;
    } else if (record->count < header->count) {
        node->key = header->children[record->count].key;
    }
    if (record->count == 0)
        *record = (struct data_node){
            .kind = DATA_RECORD, .key = *text ? text : NULL, .text = "", .children = node};
    record->count++;
}

static void fill_cell(struct csv_scanner *scanner, const char *cell, size_t length)
{
    struct csv_reader *reader = (struct csv_reader *)scanner;
    uint32_t added = count_cell(reader, cell, length);
    if (reader->row >= reader->header_row)
        for (; added > 0; added--)
            add_cell(reader, cell, added == 1 ? length : 0);
}

static void fill_row(struct csv_scanner *scanner)
{
    struct csv_reader *reader = (struct csv_reader *)scanner;
    count_sheet_row(reader);
    if (reader->cells > 0 && reader->row >= reader->header_row &&
        reader->sheet_row <= MAX_HEADER_ROW)
        reader->records[reader->row - reader->header_row].sheet_row = reader->sheet_row;
    start_next_row(reader);
}

struct data_tree *csv_read_tree(struct bytes text, int header, struct budget *budget,
                                struct error *error)
{
    char separator;
    const uint8_t *start = text.data;
    if (!csv_find_separator(&text, &separator, budget, error))
        return NULL;
    /* A spreadsheet does not show a line such as sep=; and its line break is still in the text. */
    size_t first_row = text.data == start ? 1 : 0;
    struct csv_reader reader = {.scanner = {.text = text, separator, measure_cell, measure_row},
                                .sheet_row = first_row,
                                .wanted_header = header};
    if (!csv_scan(&reader.scanner, budget, error))
        return NULL;
    if (reader.row == 0) {
        error_set(error, FAULT_INPUT, "every cell is empty; write the columns' names in a row");
        return NULL;
    }
    if (header && !reader.found_header) {
        error_set(error, FAULT_INPUT,
                  "row %d is empty; set \"header\" to the row with the columns' names", header);
        return NULL;
    }
    struct data_tree *tree = data_tree_create(reader.size, budget, error);
    if (!tree)
        return NULL;

    size_t records = reader.row - reader.header_row;
    reader = (struct csv_reader){.scanner = {.text = text, separator, fill_cell, fill_row},
                                 .sheet_row = first_row,
                                 .header_row = reader.header_row,
                                 .tree = tree,
                                 .records = data_tree_add_nodes(tree, records)};
    if (!csv_scan(&reader.scanner, budget, error)) {
        data_tree_unref(tree);
        return NULL;
    }
    tree->root = (struct data_node){.kind = DATA_LIST,
                                    .has_header = true,
                                    .count = records - 1,
                                    .text = "",
                                    .children = reader.records + 1};
    data_tree_seal(tree);
    return tree;
}
