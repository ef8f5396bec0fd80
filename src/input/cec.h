/*
 * Switches a television on and off over HDMI-CEC, and makes it send its remote control's keys.
 *
 * The kernel turns those keys into evdev events, but only after a program has claimed a logical
 * address on the adapter. It claims that address again by itself whenever the cable comes back. A
 * television sends keys to the active source, so this module also answers the messages by which a
 * television finds that source. No call waits for the bus.
 */
#pragma once

#include "base/log.h"

struct cec;

/* Uses every /dev/cecN, including those that appear later. Succeeds even if there is none. */
struct cec *cec_create(const struct log *log, bool wakes_television, struct error *error);

/* Releases the addresses. Accepts NULL. */
void cec_destroy(struct cec *cec);

/* Wakes the televisions and switches their input, or sends them to standby. */
void cec_set_power(struct cec *cec, bool on);

/* Readable when cec_dispatch() has work. */
int cec_fd(const struct cec *cec);

void cec_dispatch(struct cec *cec);
