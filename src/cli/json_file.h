/* Writes JSON: the results of commands, and the file of --report. */
#pragma once

#include "cli/options.h"
#include "player/player.h"

/* Appends an item and returns the array. If memory ran out, frees both and returns NULL. */
json_t *json_append(json_t *array, json_t *item);

/* Prints JSON on standard output, and frees it. NULL is reported as a lack of memory. */
bool print_json(json_t *json, struct error *error);

/* For --report, if it is given. Check before playing, so that a wrong path loses no report. */
bool report_check_path(const struct options *options, struct error *error);
bool report_save(const struct options *options, const struct player *player, struct error *error);
