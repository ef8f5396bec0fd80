/* The screens of a player, at their places in the layout and with the same scenes. */
#pragma once

#include "player/output_config.h"
#include "player/screen.h"
#include "player/screenshot.h"

struct screen_set {
    const struct output_config *config; /* borrowed */
    struct scene_views views;
    struct screen items[MAX_DISPLAYS];
    int count;
};

/* All screens are off until screen_set_arrange(). */
void screen_set_init(struct screen_set *set, const struct output_config *config,
                     const struct scene *scene);
void screen_set_finish(struct screen_set *set);

/* Starts each screen whose display has come on, and each whose place has changed. */
bool screen_set_arrange(struct screen_set *set, struct error *error);

enum scene_change {
    CHANGE_CUT,        /* the scene replaces all that are on screen */
    CHANGE_TRANSITION, /* it is added in front of them; if there are MAX_SCENES, the oldest goes */
    CHANGE_RELAYOUT,   /* it replaces the newest, which is the same scene for another screen */
};

/* On failure nothing has changed. */
bool screen_set_change_scene(struct screen_set *set, const struct scene *scene,
                             enum scene_change change, struct error *error);
void screen_set_keep_scenes(struct screen_set *set, int count);

/*
 * The index of the main screen, which has the HUD, the pointer and the sound: the first that is on.
 * If none is, it is the first that is connected, or else the first that has been.
 */
int screen_set_main(const struct screen_set *set);

/* The index of the screen to be the clock: the first that is on and not stuck, or the main one. */
int screen_set_choose_clock(const struct screen_set *set);

/*
 * Draws a screenshot from the content for each screen. A row or a column is drawn upright, and of
 * mirrors only the main screen is drawn.
 */
bool screen_set_capture(struct screen_set *set, const struct screen_content *contents,
                        struct screenshot *screenshot, struct error *error);
