/*
 * The text console behind the picture, and the terminal that the program was started from.
 *
 * Nothing is set here that would leave a console unusable after `kill -9`: no KD_GRAPHICS, no
 * K_OFF, and its echo stays on. Holding the card hides the console and grabbing the keyboards keeps
 * keys from it, and the kernel undoes both when a process ends. It also forgets a dead process's
 * claim to be asked before a switch.
 */
#pragma once

#include "base/log.h"

struct console;

/* Asks to be told of console switches. It also works where there is no console, as over SSH. */
struct console *console_take(const struct log *log, struct error *error);

/* Tells whether grabs now keep keys from the console. When they begin to, what got through to our
 * own console is discarded, lest a shell run it after `kill -9`. */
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
