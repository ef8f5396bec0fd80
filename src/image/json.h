/* Parses JSON with jansson, in a way that can be cancelled. */
#pragma once

#include <jansson.h>

#include "image/budget.h"

/*
 * Sets *root to the parsed text, or to NULL with the cause in `json_error` if that is not valid.
 * `flags` are jansson's. Returns false, with an error, if the load was cancelled or memory ran out.
 */
bool json_parse(struct bytes text, size_t flags, json_t **root, json_error_t *json_error,
                struct budget *budget, struct error *error);
