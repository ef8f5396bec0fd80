/* Which groups bounce off which. */
#pragma once

#include "scene/parser.h"

/* Call this once every [sprite] has been read. `index` is that of this section's layer. */
void read_collide_key(struct scene_parser *parser, const struct section *section, size_t index);
