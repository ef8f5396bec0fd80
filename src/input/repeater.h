/* Repeats a held D-pad, which the kernel does only for keyboards. */
#pragma once

#include <stdbool.h>

struct repeater {
    int fd;   /* readable when a repeat is due; -1 if it could not be made */
    int code; /* that is repeating, or 0 */
};

void repeater_init(struct repeater *repeater);
void repeater_finish(struct repeater *repeater);

/* Starts afresh for a code; 0 stops the timer. */
void repeater_set(struct repeater *repeater, int code);

/* True once, however many repeats have fallen due since the last call. */
bool repeater_read(struct repeater *repeater);
