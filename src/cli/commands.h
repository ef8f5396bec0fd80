/* The commands, and what they share. */
#pragma once

#include "cli/options.h"
#include "display/memory.h"
#include "player/player.h"

/* A command that has printed its own failures leaves the error's message empty. */
bool command_run(const struct options *options, struct error *error);
bool command_render(const struct options *options, struct error *error);
bool command_check(const struct options *options, struct error *error);
bool command_probe(const struct options *options, struct error *error);
bool command_bench(const struct options *options, struct error *error);
bool command_ctl(const struct options *options, struct error *error);

/* What the options and the environment say about playing. */
struct player_setup setup_from_options(const struct options *options);

/* Gives the setup a display in memory, of the size that the options or the scene ask for. */
bool open_memory_display(const struct options *options, const struct scene *scene,
                         struct frame_sink sink, struct player_setup *setup, struct error *error);

/* Appends an item and returns the array. If memory ran out, frees both and returns NULL. */
json_t *json_append(json_t *array, json_t *item);

/* Prints JSON on standard output, and frees it. NULL is reported as a lack of memory. */
bool print_json(json_t *json, struct error *error);

/* For --report, if it is given. Check before playing, so that a wrong path loses no report. */
bool report_check_path(const struct options *options, struct error *error);
bool report_save(const struct options *options, const struct player *player, struct error *error);

/*
 * Loads a scene, unless -o or --report would overwrite one of its files. SIGINT or SIGTERM cancels
 * the load, with an error whose fault is FAULT_NONE. On failure *is_broken, if given, tells
 * whether the error is in the scene or the file of --options, and so may be shown on screen.
 */
struct scene *first_scene_open(const struct options *options, struct scene_request request,
                               bool *is_broken, struct error *error);

/* Writes lines to a stream, cleaned like any stranger's text. */
struct log plain_log(FILE *stream);
