/* The report: the state and the statistics of a player, as JSON. */
#pragma once

#include <jansson.h>

#include "player/output.h"
#include "player/playback.h"
#include "player/sync.h"

/* For json_dumps(): enough digits for any figure here, and none of a double's noise. */
#define JSON_STYLE (JSON_REAL_PRECISION(15) | JSON_ENCODE_ANY)

/* NULL if memory ran out. */
json_t *report_create(const struct output *output, const struct playback *playback,
                      const struct sync *sync);

/* Writes JSON as one line, or a string as its plain text. Fails only if memory ran out. */
bool json_write_line(const json_t *json, const struct log *log, struct error *error);

/* num / den to three decimals, as an integer if it is one. */
json_t *json_quotient(int64_t num, int64_t den);

/* Any bytes as a string, cleaned as for a terminal. */
json_t *json_clean_text(const char *text);
