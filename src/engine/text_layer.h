/* A text layer, still or moving, whose words are constant or live. */
#pragma once

#include "engine/live_text.h"

struct text_plan {
    struct rendered_text *rendered; /* an empty text if the layer starts with a source */
    struct velocity velocity;
    enum edge edge;
    struct rect area; /* empty for the whole scene */

    const struct content_maker *maker; /* NULL if it has no sources */
    const struct text_source *sources; /* a list: its own, and those of its `text` actions */
    bool starts_with_source;           /* the first of them */
};

extern const struct layer_ops text_layer_ops;

/* Takes a reference to the new text, drops that to the old one, and restarts the motion. */
void text_layer_set(struct layer *layer, struct rendered_text *rendered);

/* Shows the words of one of the plan's sources from now on, and restarts the motion. */
void text_layer_set_source(struct layer *layer, const struct text_source *source);
