/* A drawn text as the content of a slot, and how a layer lists its pictures. */
#pragma once

#include "engine/content.h"
#include "engine/list_builder.h"

/* What a struct text_maker (scene/text_maker.h) returns. */
struct text_content {
    struct content content;
    struct rendered_text *rendered;
};

/* The text in a slot of a text maker, or NULL if it has none yet. */
static inline struct rendered_text *content_slot_text(const struct content_slot *slot)
{
    return slot->content ? ((struct text_content *)slot->content)->rendered : NULL;
}

/*
 * Adds one batch with the text's top left at a point in the present coordinates. `rendered` may be
 * NULL. False if memory ran out.
 */
bool builder_add_text(struct list_builder *builder, const struct rendered_text *rendered,
                      struct point corner);
