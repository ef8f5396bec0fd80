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

/* Prints JSON and lets go of it. NULL stands for JSON that there was no memory for. */
bool print_json(json_t *json, FILE *stream, struct error *error);

/* A report's file is opened before the show, so that a wrong path does not lose the report. */
struct report_file {
    const char *path; /* NULL if none was asked for */
    FILE *stream;
};

bool report_file_open(struct report_file *file, const struct options *options, struct error *error);

/* Writes the report, if there is a player, and closes the file. */
bool report_file_close(struct report_file *file, const struct player *player, struct error *error);

/* Refuses a scene that is made from a file which the options say to write. */
struct scene *open_scene_to_play(const struct options *options, struct scene_request request,
                                 struct error *error);

/* Writes lines to a stream, cleaned like any stranger's text. */
struct log plain_log(FILE *stream);
