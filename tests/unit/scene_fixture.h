/* A world that plays a scene given as text. */
#pragma once

#include "engine/world.h"
#include "scene/scene.h"

struct scene_fixture {
    struct scene *scene;
    struct world *world;
    struct draw_list list;
};

/*
 * In the text, | separates the lines, and files are those of assets/builtin. NULL, with the error,
 * if the scene has a mistake.
 */
struct scene *scene_of_text(const char *text, struct size screen, struct error *error);

/* The screen is 400x200. */
void scene_fixture_init(struct scene_fixture *fixture, const char *text, int refresh_hz);
void scene_fixture_finish(struct scene_fixture *fixture);

/* Loads the text again for another screen, and plays on from the same state. */
void scene_fixture_resize(struct scene_fixture *fixture, const char *text, struct size screen);

/* Advances, makes the content that the layers ask for, and draws. */
void scene_fixture_draw_at(struct scene_fixture *fixture, flicks clock_time);

/* Finishes the fixture unless it is all zeros, starts it at 60 Hz, and draws at a time. */
void scene_fixture_restart(struct scene_fixture *fixture, const char *text, flicks clock_time);

/* Runs an action as a caller gives it. */
void scene_fixture_do(struct scene_fixture *fixture, const char *text);
