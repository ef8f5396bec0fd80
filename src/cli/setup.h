/* Turns the options into a player's setup. */
#pragma once

#include "cli/options.h"
#include "display/memory.h"
#include "player/player.h"

/* The setup has no display yet. */
struct player_setup setup_from_options(const struct options *options);

/* Opens the file of --state, if that is given and not open yet. The caller closes the store. */
bool setup_open_state(const struct options *options, struct player_setup *setup,
                      struct error *error);

/* Gives the setup a memory display, of the size of --size or else of the scene. */
bool setup_memory_display(const struct options *options, const struct scene *scene,
                          struct frame_sink sink, struct player_setup *setup, struct error *error);

/* A log that writes its lines to a stream, without the "kmsprite: " of the setup's log. */
struct log plain_log(FILE *stream);
