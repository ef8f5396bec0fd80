/* A timer that repeats a held D-pad button. The kernel repeats only keyboard keys. */
#pragma once

#include <stdbool.h>

struct repeater {
    int fd;   /* readable when a repeat is due; -1 if creating it failed */
    int code; /* the repeating key, or 0 */
};

void repeater_init(struct repeater *repeater);
void repeater_finish(struct repeater *repeater);

/* Restarts the timer for `code`. A code of 0 stops it. */
void repeater_set(struct repeater *repeater, int code);

/* Returns whether a repeat is due. Several missed repeats count as one. */
bool repeater_read(struct repeater *repeater);
