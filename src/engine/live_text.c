#include "engine/live_text.h"

void live_text_init(struct live_text *text, struct layer *layer, const struct content_maker *maker,
                    const struct text_source *source)
{
    text->source = source;
    if (maker)
        content_slot_init(&text->slot, layer, maker);
}

void live_text_finish(struct live_text *text)
{
    content_slot_finish(&text->slot);
    text_buffer_finish(&text->words);
}

void live_text_set_source(struct live_text *text, const struct text_source *source)
{
    text->source = source;
    text->has_version = false;
    if (!source && text->slot.maker)
        content_slot_clear(&text->slot);
}

/* If memory runs out, the next call tries again. */
static void request(struct live_text *text, bool (*submit)(struct content_slot *, struct bytes))
{
    const struct text_source *source = text->source;
    const struct layer *layer = text->slot.layer;
    uint64_t version = source->version ? source->version(source, layer) : 0;
    bool is_known = text->has_version && text->version == version;
    bool done = (is_known || source->read(source, layer, &text->words)) &&
                submit(&text->slot, (struct bytes){(const uint8_t *)text_buffer_text(&text->words),
                                                   text->words.length});
    if (!is_known && source->next_wall_change)
        text->wall_change = source->next_wall_change(source, layer);
    text->version = version;
    text->has_version = done && source->version;
}

void live_text_request(struct live_text *text)
{
    text->was_seen &= !text->slot.layer->hidden;
    request(text, content_slot_request);
}

void live_text_request_now(struct live_text *text)
{
    request(text, content_slot_request_now);
}

void live_text_arrived(struct live_text *text)
{
    text->was_seen |= !text->slot.layer->hidden;
}

bool live_text_can_show(struct live_text *text)
{
    return text->was_seen |= !text->slot.is_pending;
}
