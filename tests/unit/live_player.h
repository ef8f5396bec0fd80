/*
 * A player with the paced time source, on the display and the clock of fake_drm.c. It runs in a
 * folder of its own, with a real loader thread and control socket.
 */
#pragma once

#include "player/player.h"

struct live_player {
    struct player_setup setup; /* a test may change it before live_start() */
    struct player *player;
    int64_t wake_ns;
    char log[2048];
};

extern struct live_player live;

/* For cmocka. */
int live_set_up(void **state);
int live_tear_down(void **state);

void live_write_file(const char *path, const char *text);

/* Replaces the display with those of these connectors. Call it before live_start(). */
void live_open_screens(const char *connectors, enum layout layout);

/* Writes the text to first.ini, plays it, and shows its first frame. */
void live_start(const char *text);

/* One turn of the loop. */
void live_step(void);

/* Runs the loop for this much of the fake time, waking only when the player asks to. */
void live_play_for(int64_t duration_ms);

/* A job that opens a file with "slow" in its name, or that warns, is held until this is called. */
void live_release_jobs(void);
void live_wait_for_held_job(void);

/* Runs the loop, with the fake time standing still, until no load is waiting or in progress. */
void live_finish_jobs(void);

/* How often the loader has opened a file. */
int live_open_count(const char *name);

/* Sends a line to the control socket, and lets the player read it. Returns the connection. */
int live_send(const char *line);

/* The reply so far, which is empty if there is none. Closes the connection. */
const char *live_reply(int connection);

/* The screen becomes 80x60. */
void live_plug_in_larger_screen(void);

/* Asks for the value over the control socket. */
void live_assert_variable(const char *name, const char *value);

void live_press(int code);

/* A finger at the middle of the screen. */
void live_touch(enum pointing_phase phase);

/* A field of the report. */
int64_t live_report(const char *field);
