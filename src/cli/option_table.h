/*
 * Every command-line option. Parsing, --help, shell completion and the manual all read this table.
 * After changing it, run scripts/update-docs.
 */
#pragma once

#include "cli/options.h"

struct option_row {
    const char *name, *short_name;
    /* NULL for a switch. Completion offers files for FILE and PATH, and the words of a|b or a,b. */
    const char *operand;
    enum command_flag commands;
    value_parser *parse; /* a switch sets a bool, and needs this only for --options */
    size_t offset;       /* of the field in struct options */
    /* Markdown. --help prints the first two, and the manual all three. The last two may be NULL. */
    const char *summary, *default_value, *details;
};

/* The last row's name is NULL. */
extern const struct option_row option_table[];

/* The row for "--name", "--name=value" or "-n", or NULL. */
const struct option_row *option_table_find(const char *word);
