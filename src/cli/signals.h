/* Signal handling: stop, reload, and restoring the console after a crash. */
#pragma once

#include "display/console.h"

/*
 * From now on SIGINT and SIGTERM make the returned descriptor readable, and do not end the program.
 * From one second after the first of them, a system call that blocks on the main thread fails with
 * EINTR, so that a pipe which nobody reads cannot hold the program. Returns -1 on failure.
 */
int signals_catch_stops(struct error *error);

/* From now on SIGHUP makes the returned descriptor readable. Returns -1 on failure. */
int signals_catch_reloads(struct error *error);

/* A fatal signal restores this console before it ends the program. NULL turns that off. */
void signals_guard_console(struct console *console);
