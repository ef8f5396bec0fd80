/* Routes key and pointer events to the scene. */
#pragma once

#include "display/console.h"
#include "player/keymap.h"
#include "player/setup.h"

/*
 * Both run the event's actions in the playback's world. Their effects wait in its queue, and must
 * be taken before the next event.
 */

/* The console may be NULL. False if memory ran out for an action. */
bool dispatch_key(struct playback *playback, struct keymap *keymap, struct console *console,
                  struct key_press press);

void dispatch_pointing(struct playback *playback, struct output *output,
                       const struct player_hooks *hooks, const struct pointing *pointing);
