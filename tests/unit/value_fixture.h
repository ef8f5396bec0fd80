/* A scene with live values, and a record of what it reports. */
#pragma once

#include "scene_fixture.h"

extern struct scene_fixture played;

/*
 * Loads a scene, with the player's effects and keys. | separates its lines. Returns its errors,
 * warnings and links, with commas between.
 */
const char *messages_of(const char *text);

/* Starts `played` afresh with such a scene, which reports its events. */
void play(const char *text);

/* Gives `played` the state of the present world, in a new one of another size. */
void resize_played(void);

/* Advances and draws. Returns the effects on the way, such as "n=1, emit hi, scene a.ini". */
const char *effects_until(flicks clock_time);

/* Runs a caller's action, and returns the effects. */
const char *effects_of(const char *action);

struct provider *provider_named(const char *name);
struct layer *layer_named(const char *name);

/* A teardown for cmocka. */
int finish_played(void **state);
