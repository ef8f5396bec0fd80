#include "data/csv_scanner.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define STRICT (CSV_STRICT | CSV_STRICT_FINI)

size_t csv_blank_length(const char *text, size_t length)
{
    if (length >= 2 && memcmp(text, NO_BREAK_SPACE, 2) == 0)
        return 2;
    return length >= 1 && *text && strchr(" \t\r\n", *text);
}

bool csv_cell_is_filled(const char *cell, size_t length)
{
    size_t at = 0;
    for (size_t blank; (blank = csv_blank_length(cell + at, length - at));)
        at += blank;
    return at < length;
}

static void pass_cell(void *cell, size_t length, void *context)
{
    struct csv_scanner *scanner = context;
    scanner->on_cell(scanner, cell, length);
    scanner->cell_offset = scanner->offset + 1;
}

static void pass_row_end(int terminator, void *context)
{
    (void)terminator;
    struct csv_scanner *scanner = context;
    scanner->on_row_end(scanner);
}

static bool fail_in_cell(const struct csv_scanner *scanner, struct error *error)
{
    const char *text = (const char *)scanner->text.data;
    const char *quote =
        memchr(text + scanner->cell_offset, '"', scanner->text.size - scanner->cell_offset);
    size_t line = text_line_number(text, quote ? (size_t)(quote - text) : scanner->cell_offset);
    return fail_input(error,
                      "line %zu: a cell starts with a quote, and does not end with one; close the "
                      "quote, and write each quote inside the cell twice",
                      line);
}

static bool feed(struct csv_parser *parser, struct csv_scanner *scanner, size_t start, size_t end)
{
    return csv_parse(parser, scanner->text.data + start, end - start, pass_cell, pass_row_end,
                     scanner) == end - start;
}

/* The text goes to libcsv in pieces that end where a cell can, so callbacks know their offset. */
static bool scan(struct csv_parser *parser, struct csv_scanner *scanner, struct budget *budget,
                 struct error *error)
{
    const struct bytes text = scanner->text;
    for (size_t start = 0, at = 0; at < text.size && !scanner->is_done; at++) {
        char byte = (char)text.data[at];
        if (byte != scanner->separator && byte != '\n' && byte != '\r' && byte != '"' &&
            at + 1 < text.size)
            continue;
        scanner->offset = at;
        /* A quote in an unquoted cell, as in 12" pizza, is an ordinary character. */
        bool done = feed(parser, scanner, start, at);
        csv_set_opts(parser, parser->quoted ? STRICT : 0);
        done = done && feed(parser, scanner, at, at + 1);
        csv_set_opts(parser, STRICT);
        if (!done)
            return csv_error(parser) == CSV_EPARSE ? fail_in_cell(scanner, error)
                                                   : fail_memory(error);
        if (!budget_poll(budget, at + 1 - start, error))
            return false;
        start = at + 1;
    }
    scanner->offset = text.size;
    return scanner->is_done || csv_fini(parser, pass_cell, pass_row_end, scanner) == 0 ||
           fail_in_cell(scanner, error);
}

bool csv_scan(struct csv_scanner *scanner, struct budget *budget, struct error *error)
{
    struct csv_parser parser;
    csv_init(&parser, STRICT);
    csv_set_delim(&parser, scanner->separator);
    /* libcsv grows its buffer in steps of this size, so a long cell is never copied again. */
    csv_set_blk_size(&parser, scanner->text.size + 2);
    csv_set_realloc_func(&parser, realloc);
    bool done = scan(&parser, scanner, budget, error);
    csv_free(&parser);
    return done;
}
