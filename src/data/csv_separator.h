/* Finds out whether commas, semicolons or tabs separate the cells of a CSV file. */
#pragma once

#include "image/budget.h"

/*
 * Sets *separator, which is CSV_NO_SEPARATOR for a file of one column. If the first line is one
 * such as "sep=;", which Excel understands, that decides, and *text then starts at its line break.
 */
bool csv_find_separator(struct bytes *text, char *separator, struct budget *budget,
                        struct error *error);
