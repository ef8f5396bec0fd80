/* The `parent` key. It is read before all other keys of layers, since sizes depend on it. */
#pragma once

#include "scene/parser.h"

/* Sets the parent of one layer. */
void layer_parents_read(struct scene_parser *parser, const struct section *section,
                        const struct name *self);

/*
 * When all parents are set: if a container holds itself, adds an error and takes its parent away.
 * Call it for every layer, and then layer_parents_check_depth() likewise.
 */
void layer_parents_check_cycle(struct scene_parser *parser, const struct section *section,
                               const struct name *self);

/* The same for a container that lies deeper than MAX_CONTAINER_DEPTH. */
void layer_parents_check_depth(struct scene_parser *parser, const struct section *section,
                               const struct name *self);
