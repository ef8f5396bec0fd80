/* The text console behind the picture, and the terminal that the program was started from. */
#pragma once

#include "base/log.h"

struct console;

/* Stops the console drawing and echoing. It also works where there is none, as over SSH. */
struct console *console_take(const struct log *log, struct error *error);

/* Keeps keystrokes from the console. Mute it only while the keyboard is read some other way. */
void console_mute(struct console *console, bool muted);

/* Readable when console_is_away() may have changed; -1 if it never will. */
int console_fd(const struct console *console);

/* Whether another console has the screen, or has asked for it. */
bool console_is_away(struct console *console);

/* Grants that wish, once the card and the keys are free. Safe to repeat. */
void console_let_go(struct console *console);

void console_switch_to(struct console *console, int number);

/* Puts everything back and discards what was typed. Safe in a signal handler, and to repeat. */
void console_restore(struct console *console);

/* Restores and frees. Takes NULL. */
void console_destroy(struct console *console);
