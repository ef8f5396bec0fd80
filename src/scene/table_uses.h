/* What a [table] reads: the live values that it follows, and the columns that its data must have.
 */
#pragma once

#include "scene/parser.h"

/* Call this when the plan is otherwise complete. For `check`, a missing column is an error. */
void table_uses_read(struct scene_parser *parser, const struct section *section,
                     const struct name *self);

/* Once all sections are read, finds out whether any layer must hear of each new page. */
void table_uses_link(struct scene_parser *parser, const struct section *section,
                     const struct name *self);
