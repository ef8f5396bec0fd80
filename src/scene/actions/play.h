/* What `play` shares with `stop`. */
#pragma once

#include "scene/action_parser.h"

/* Sets the action's sound and video from a name. False if there is neither. */
bool play_find_targets(const struct action_parser *parser, const char *word, struct action *action);

/* Plays them from the start, or stops them. */
void play_set_playing(struct world *world, const struct action *action, bool playing);

/* Offers the names of all sounds and videos. */
void play_offer_names(const struct names *names, struct suggestion *suggestion);
