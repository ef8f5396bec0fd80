/* Gives a new world's variables their starting values, and copies kept ones to the state store. */
#pragma once

#include "player/playback.h"
#include "player/state_store.h"

/* One --set. */
struct preset {
    char *name;
    const char *text;
};

struct variable_config {
    const struct preset *presets;
    size_t preset_count;
    struct state_store *store; /* or NULL */
    bool warns_of_no_store;    /* once, for the first scene with `keep` */
};

/* The owner sets `config` and `log`, and zeros the rest. */
struct variables {
    struct variable_config config;
    struct log log;
    bool is_stored; /* the store has the values of `stored_version` */
    uint64_t stored_version;
};

/* For a playback that has not run yet. `previous` may be NULL. */
bool variables_start(struct variables *variables, struct playback *playback,
                     struct playback *previous, struct error *error);

/* Copies the kept variables to the store, if they have changed. False if memory ran out. */
bool variables_store(struct variables *variables, struct playback *playback);

/* Call this when the playback is replaced, also by a relayout. */
void variables_forget_playback(struct variables *variables);

/* NULL if the scene has no such variable. */
struct provider *variables_find(struct playback *playback, const char *name, struct error *error);

size_t variables_count(const struct playback *playback);
