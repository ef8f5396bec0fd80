/* kmsprite __describe, for scripts/run and scripts/update-docs. */
#pragma once

#include "base/error.h"

/* Prints the tables of commands, options and actions as JSON. */
bool describe_tables(struct error *error);
