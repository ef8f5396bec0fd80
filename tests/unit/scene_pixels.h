/* The pixels of scenes, for tests that compare two ways to get one picture. */
#pragma once

#include "scene_fixture.h"

/* Draws a list whole, with a new renderer. free(bitmap.pixels) releases the result. */
struct bitmap pixels_of_list(const struct draw_list *list, struct size size);

/* The same for a scene's text, as scene_fixture_init() takes it, at a time. */
struct bitmap pixels_of_scene(const char *text, flicks time);

/* Fails unless two scenes have the same pixels at that time, and these are not all alike. */
void assert_same_pixels(const char *text, const char *other, flicks time);

/* The same for a fixture, which it draws at that time. */
void assert_fixture_looks_like(struct scene_fixture *fixture, const char *other, flicks time);
