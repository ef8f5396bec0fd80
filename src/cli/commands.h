/* The function of each command. */
#pragma once

#include "cli/options.h"

/* A command that has printed its own errors leaves the message empty. The error's fault is the exit
 * status, so FAULT_NONE ends the program early with status 0. */
bool command_run(const struct options *options, struct error *error);
bool command_render(const struct options *options, struct error *error);
bool command_check(const struct options *options, struct error *error);
bool command_probe(const struct options *options, struct error *error);
bool command_bench(const struct options *options, struct error *error);
bool command_ctl(const struct options *options, struct error *error);
bool command_new(const struct options *options, struct error *error);
