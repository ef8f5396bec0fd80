/* Reads a CSV or JSON file. */
#pragma once

#include "data/data_tree.h"

#define MAX_DATA_BYTES (16 << 20)

/* Reads the bytes of a data file, for budget_release_file() to free. Errors name the file. */
bool data_file_read(const char *path, struct bytes *file, struct budget *budget,
                    struct error *error);

/*
 * `file` is followed by a NUL. It is JSON if its name ends in .json, and CSV if in .csv or .tsv.
 * Under another name it is JSON if it starts with [ or {. `header` is as for csv_read_tree().
 * NULL on failure. Errors name the file.
 */
struct data_tree *data_file_parse(const char *path, struct bytes file, int header,
                                  struct budget *budget, struct error *error);
