/* Whether, when and why a player stops. */
#pragma once

#include <stdint.h>

#include "base/cancel.h"

struct stop {
    int fd;           /* readable after a stop signal; or -1 */
    int64_t at_ns;    /* from then on no frame is begun; NEVER if no stop is planned */
    bool halted;      /* the world also stays where it is, as it does after `quit` */
    bool interrupted; /* there has been a stop signal */
};

/* Plans a stop, unless an earlier one is planned. */
void stop_at(struct stop *stop, int64_t time_ns);
bool stop_is_due(const struct stop *stop);

/* Stops now, and halts the world. */
void stop_halt(struct stop *stop);

/* Lets a player that has ended play again. */
void stop_cancel(struct stop *stop);

/* Stops now if there is a signal, and says whether there was. */
bool stop_read_signal(struct stop *stop);

/* The same, but it halts. Returns `halted`. */
bool stop_halt_if_signalled(struct stop *stop);

/* Cancels a job while a signal is waiting to be read from *fd, which must outlive the job. */
struct cancel stop_as_cancel(int *fd);
