/* The words of a text or a label that change while the scene plays, and their drawn form. */
#pragma once

#include "base/text_buffer.h"
#include "engine/text_content.h"

/* Where changing words come from. It is the first member of a struct that the plan owns. */
struct text_source {
    /* Replaces the contents of `out` with the present words. False if memory ran out. */
    bool (*read)(const struct text_source *source, const struct layer *layer,
                 struct text_buffer *out);
    /* A number that differs whenever the words may. If it is NULL, every update reads them. */
    uint64_t (*version)(const struct text_source *source, const struct layer *layer);
    /* For words that follow the wall time: the Unix time at which they next change. Else NULL. */
    int64_t (*next_wall_change)(const struct text_source *source, const struct layer *layer);
    const struct text_source *next; /* among those of one layer */
};

struct live_text {
    const struct text_source *source; /* NULL while the words are constant */
    struct content_slot slot;
    struct text_buffer words;
    uint64_t version; /* of the source, for the words that were last requested */
    bool has_version;
    int64_t wall_change; /* from the source, for those words */
    bool was_seen;       /* the layer has not been hidden since it showed the slot's text */
};

/* `maker` is a text maker. With a NULL maker, the text can never have a source. */
void live_text_init(struct live_text *text, struct layer *layer, const struct content_maker *maker,
                    const struct text_source *source);
void live_text_finish(struct live_text *text);

/* With NULL it also clears the slot. */
void live_text_set_source(struct live_text *text, const struct text_source *source);

/* These request the present words, as the slot's functions do. The text must have a source. */
void live_text_request(struct live_text *text);
void live_text_request_now(struct live_text *text);

/* For the layer's `content_arrived`. */
void live_text_arrived(struct live_text *text);

/*
 * For the layer's `draw`. False if the layer has just been shown and its new words are not drawn
 * yet, since it must not flash the old ones.
 */
bool live_text_can_show(struct live_text *text);

static inline bool live_text_follows_wall_time(const struct live_text *text)
{
    return text->source && text->source->next_wall_change;
}
