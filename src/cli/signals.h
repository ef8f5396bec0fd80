/* The signals that end the program, kindly or not. */
#pragma once

#include "display/console.h"

/* From now on a request to stop makes this descriptor readable, and ends nothing. -1 on failure. */
int signals_catch_stops(struct error *error);

/* From now on SIGHUP makes this descriptor readable instead. -1 on failure. */
int signals_catch_reloads(struct error *error);

/* A crash restores this console before it ends the program. NULL calls that off. */
void signals_guard_console(struct console *console);
