/*
 * The virtual terminal (VT) behind the picture, and the terminal that started the program.
 *
 * This module sets nothing that would leave a console unusable after `kill -9`: no KD_GRAPHICS, no
 * K_OFF, and echo stays on. Being DRM master hides the console, and grabbing the keyboards keeps
 * keys from it. The kernel undoes both when the process ends, and also drops its VT_PROCESS mode.
 */
#pragma once

#include "base/log.h"

struct console;

/* Subscribes to VT switches. It also succeeds where there is no VT, as over SSH. */
struct console *console_create(const struct log *log, struct error *error);

/* Call this with whether a keyboard is grabbed. When a grab begins, input that already reached the
 * VT is discarded, so that a shell does not run it after `kill -9`. */
void console_mute(struct console *console, bool muted);

/* Readable when console_is_away() may have changed; -1 if it never will. */
int console_fd(const struct console *console);

/* Whether another VT is active, or a switch to one is pending. */
bool console_is_away(struct console *console);

/* Allows a pending VT switch. Call it after closing the card and input devices. Safe to repeat. */
void console_release_vt(struct console *console);

void console_switch_to(struct console *console, int number);

/* Restores the VT mode and the terminal settings, and discards typed input. Safe to repeat, and
 * safe in a signal handler. */
void console_restore(struct console *console);

/* Restores and frees the console. Accepts NULL. */
void console_destroy(struct console *console);
