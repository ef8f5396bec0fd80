/* Plays a scene on the model of vc4 in fake_drm.h, and records what the screen shows. */
#pragma once

#include "fake_drm.h"
#include "live_player.h"

#define PLANE_SCREEN ((struct size){160, 96})

/* A scene, the player's options, and what happens as it plays. Zeros are the defaults. */
struct plane_run {
    /* | separates its lines. It may use ball.png, photo.bmp (640x96) and everything/. */
    const char *scene;
    enum plane_mode mode;
    int rotation;
    enum pixel_format format;
    struct size screen;    /* upright, at 50 Hz; PLANE_SCREEN by default */
    struct rect part;      /* as in struct output_config */
    void (*prepare)(void); /* changes `fake`, which is a Pi 4, before the display is opened */
    void (*play)(void);    /* by default 2 s pass */
};

struct recorded_frame {
    int64_t at_ns;
    struct size size;
    uint32_t *pixels;
    int planes;
};

struct recording {
    ARRAY(struct recorded_frame) frames;
    int most_planes;
    int plan_changes; /* how often the number of planes changed */
    /* When the run ended. */
    int planes, test_commits;
    int64_t missed, bytes_written;
};

/* Starts live_player.h on the run, without recording. End with plane_run_stop(). */
void plane_run_start(const struct plane_run *run);
void plane_run_stop(void);

struct recording plane_run_record(const struct plane_run *run);
void recording_finish(struct recording *recorded);

/*
 * Records the run, and again with PLANES_OFF. Asserts that each frame of the first is what the
 * second has on screen at that time, to within `tolerance` levels. Returns the first, without
 * frames.
 */
struct recording assert_as_in_software(struct plane_run run, int tolerance);
