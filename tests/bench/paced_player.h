/* A real player with one thread, on a display in memory that is paced at 60 Hz. */
#pragma once

#include "player/player.h"

/* It shows each frame at the first free refresh after it is presented. */
struct paced_display {
    struct display base;
    struct display *memory;
    int64_t due[MAX_SURFACES]; /* the refresh of each queued frame, oldest first */
    int queued;
    int64_t last_flip_ns; /* when the last presented frame is shown */
};

struct paced_player {
    struct paced_display display;
    struct player_setup setup;
    struct player *player;
    const struct surface *frame; /* the last one presented, or NULL */
    int64_t wake_ns;
    int64_t video_frames; /* how often the video in the first batch has changed */
    uint64_t video_hash;
};

void paced_player_init(struct paced_player *paced, const char *scene_text);
void paced_player_finish(struct paced_player *paced);

/* One turn of the loop. */
void paced_player_step(struct paced_player *paced);

/* Sleeps until the next turn is due, or until `limit_ns`. */
void paced_player_sleep(const struct paced_player *paced, int64_t limit_ns);
