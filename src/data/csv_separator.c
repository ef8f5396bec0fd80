#include "data/csv_separator.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "data/csv_scanner.h"

#define SURVEYED_ROWS 100

/* What the separators in a row look like. A row is of the highest kind among them. */
enum usage {
    USAGE_NONE,
    USAGE_DECIMAL,     /* a comma between digits, as in 2,50 */
    USAGE_PUNCTUATION, /* before a space, as in a sentence */
    USAGE_SEPARATOR,
};

/* How the first rows read with one separator. Empty rows are not counted. */
struct survey {
    struct csv_scanner scanner;
    int filled_cells; /* of the present row */
    enum usage usage;

    int rows;
    bool first_row_is_split;
    int header; /* the first row with two filled cells, or -1 */
    enum usage header_usage;
    int split_rows; /* those with a separator, from the header on */
};

static enum usage usage_at(struct bytes text, size_t offset)
{
    int before = offset > 0 ? text.data[offset - 1] : 0;
    int after = offset + 1 < text.size ? text.data[offset + 1] : 0;
    if (text.data[offset] == ',' && isdigit(before) && isdigit(after))
        return USAGE_DECIMAL;
    return text.data[offset] != '\t' && after == ' ' && before != '"' ? USAGE_PUNCTUATION
                                                                      : USAGE_SEPARATOR;
}

static void survey_cell(struct csv_scanner *scanner, const char *cell, size_t length)
{
    struct survey *survey = (struct survey *)scanner;
    const struct bytes text = scanner->text;
    survey->filled_cells += csv_cell_is_filled(cell, length);
    if (scanner->offset < text.size && text.data[scanner->offset] == (uint8_t)scanner->separator)
        survey->usage = max64(survey->usage, usage_at(text, scanner->offset));
}

static void survey_row(struct csv_scanner *scanner)
{
    struct survey *survey = (struct survey *)scanner;
    if (survey->header < 0 && survey->filled_cells >= 2) {
        survey->header = survey->rows;
        survey->header_usage = survey->usage;
    }
    if (survey->rows == 0 && survey->usage == USAGE_SEPARATOR)
        survey->first_row_is_split = true;
    if (survey->filled_cells > 0) {
        survey->split_rows += survey->header >= 0 && survey->usage != USAGE_NONE;
        scanner->is_done = ++survey->rows == SURVEYED_ROWS;
    }
    survey->filled_cells = 0;
    survey->usage = USAGE_NONE;
}

/* Whether the separators are part of the text of one column, whose header is the first row. */
static bool is_one_column(const struct survey *survey)
{
    if (survey->header == 0)
        return false;
    int table_rows = survey->rows - survey->header;
    if (survey->header_usage == USAGE_SEPARATOR)
        return 2 * survey->split_rows < table_rows;
    /* A table that was typed with a space after each separator has one in every row. */
    return survey->header_usage == USAGE_DECIMAL || survey->split_rows <= survey->header ||
           survey->split_rows < table_rows;
}

/* The more rows a separator splits, the more likely it is. 0 if the file does not use it. */
static int score(const struct survey *survey)
{
    if (survey->header < 0)
        return survey->first_row_is_split;
    if (is_one_column(survey))
        return 0;
    return survey->split_rows * (survey->header_usage == USAGE_SEPARATOR ? 3 : 2);
}

static bool read_sep_line(struct bytes *text, char *separator)
{
    const char *start = (const char *)text->data, *end = start + text->size;
    const char *at = start + (start < end && *start == '"');
    if (end - at < 5 || strncasecmp(at, "sep=", 4) != 0 ||
        !(at[4] == '\t' || ispunct((uint8_t)at[4])) || at[4] == '"')
        return false;
    char named = at[4];
    for (at += 5; at < end && (*at == named || *at == '"' || *at == ' ');)
        at++;
    if (at < end && *at != '\r' && *at != '\n')
        return false;
    *separator = named;
    *text = (struct bytes){(const uint8_t *)at, end - at};
    return true;
}

bool csv_find_separator(struct bytes *text, char *separator, struct budget *budget,
                        struct error *error)
{
    if (read_sep_line(text, separator))
        return true;
    *separator = CSV_NO_SEPARATOR;
    int best_score = 0;
    /* In a tie the first wins, since it is the least likely inside a cell. */
    for (const char *candidate = "\t;,"; *candidate; candidate++) {
        struct survey survey = {
            .scanner = {.text = *text, *candidate, survey_cell, survey_row},
            .header = -1,
        };
        /* A quote that is misplaced with this separator only ends its survey. */
        if (!csv_scan(&survey.scanner, budget, error) && error->fault != FAULT_INPUT)
            return false;
        if (score(&survey) > best_score) {
            best_score = score(&survey);
            *separator = *candidate;
        }
    }
    return true;
}
