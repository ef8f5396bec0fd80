/* Every command of the program. */
#pragma once

#include "cli/options.h"

struct command {
    const char *name;
    enum command_flag flag;
    bool (*run)(const struct options *options, struct error *error);
    size_t max_operands;
    const char *usage, *summary;
};

/* The first row is the default command. The last row's name is NULL. */
extern const struct command command_table[];

/* NULL if there is no such command, or if the name is NULL. */
const struct command *command_table_find(const char *name);
