/* Loads the next show, and clears away the last, on its own thread while the picture goes on. */
#pragma once

#include <pthread.h>

#include "player/show.h"

struct stagehand {
    int fd; /* readable once a job is done */
    bool busy, threaded;
    pthread_t thread;

    /* The thread's, while it is busy. */
    struct show_order order;
    char path[PATH_MAX];
    bool loading;
    struct show show;
    struct error error;
};

/* Finish it either way. That waits for a job under way. */
bool stagehand_init(struct stagehand *hand, struct error *error);
void stagehand_finish(struct stagehand *hand);

/* Each needs it not to be busy. */
void stagehand_load(struct stagehand *hand, const struct show_order *order);
void stagehand_clear_away(struct stagehand *hand, struct show show);

/* Waits for a job under way, and throws away what it made. */
void stagehand_abandon(struct stagehand *hand);

/* True once, when a load has ended: with the show, or with none and the error. */
bool stagehand_collect(struct stagehand *hand, struct show *show, struct error *error);
