/* Chooses when to load the scenes that the agenda or --sync will start. */
#pragma once

#include "player/agenda.h"
#include "player/sync.h"

/* The owner sets the pointers, which are borrowed. */
struct preloader {
    struct switcher *switcher;
    const struct sync *sync;
    const struct agenda *agenda;
    const struct wall_clock *wall_clock;
};

/* The clock time at which the next load is to start, or NEVER. */
flicks preloader_next_time(const struct preloader *preloader);

/* Starts to load the scenes that start soon after this time. */
void preloader_start_loads(const struct preloader *preloader, flicks clock_time);
