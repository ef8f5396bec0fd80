/* Splits CSV text into cells and rows, with libcsv. */
#pragma once

#include "image/budget.h"

/* The separator of a file of one column. */
#define CSV_NO_SEPARATOR '\0'

/* The first member of its user's own struct. The user sets the members up to `is_done`. */
struct csv_scanner {
    struct bytes text;
    char separator;
    /* Blanks around an unquoted cell are left out. */
    void (*on_cell)(struct csv_scanner *scanner, const char *cell, size_t length);
    void (*on_row_end)(struct csv_scanner *scanner);
    bool is_done; /* a callback may set it to end the scan */

    /* During a callback: the offset of the separator or line break, or the size of the text. */
    size_t offset;
    size_t cell_offset; /* where the present cell starts */
};

/* Fails for a misplaced or unclosed quote. The message starts with its line. */
bool csv_scan(struct csv_scanner *scanner, struct budget *budget, struct error *error);

/* Whether a cell holds more than white space. */
bool csv_cell_is_filled(const char *cell, size_t length);

/* The length of the white space character at the start of `text`, or 0. */
size_t csv_blank_length(const char *text, size_t length);
