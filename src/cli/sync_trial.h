/*
 * Runs a scene through one period of --sync with no frames, as a player that joins at its end
 * would. The cost is counted and not timed, so every machine gives the same figures.
 */
#pragma once

#include <limits.h>

#include "player/setup.h"

/* A long trial stops early, and its figures are then scaled to the whole period. */
struct sync_trial {
    double event_seconds; /* on a desktop processor */
    double loads;         /* of scenes after the first */
    flicks round;         /* when the first scene came back, also after the period; or 0 */

    /* The first scene that only a longer period would show, and when. The time is 0 if none is. */
    char missed_path[PATH_MAX];
    flicks missed_time;
};

/* Uses the setup's request, variables and period. False if a scene cannot be loaded. */
bool sync_trial_run(struct sync_trial *trial, const struct player_setup *setup,
                    struct error *error);
