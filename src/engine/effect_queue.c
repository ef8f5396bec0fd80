#include "engine/effect_queue.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define RESERVED_EFFECTS 16
#define RESERVED_TEXT_BYTES 1024

bool effect_queue_init(struct effect_queue *queue)
{
    return array_reserve(&queue->list, RESERVED_EFFECTS) &&
           text_buffer_reserve(&queue->texts, RESERVED_TEXT_BYTES) &&
           text_buffer_reserve(&queue->taken_text, RESERVED_TEXT_BYTES);
}

void effect_queue_finish(struct effect_queue *queue)
{
    free(queue->list.items);
    text_buffer_finish(&queue->texts);
    text_buffer_finish(&queue->taken_text);
}

bool effect_queue_add(struct effect_queue *queue, struct effect effect)
{
    struct queued_effect queued = {.effect = effect, .text_offset = queue->texts.length};
    if (effect.action)
        queued.action = *effect.action;
    const char *text = effect.action ? effect.action->path : effect.text;
    if (!text)
        text = "";
    return text_buffer_append(&queue->texts, text, strlen(text) + 1) &&
           array_push(&queue->list, queued);
}

void effect_queue_warn(struct effect_queue *queue, bool *has_warned, const char *format, ...)
{
    if (*has_warned)
        return;
    struct error line;
    va_list arguments;
    va_start(arguments, format);
    text_format_line(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    *has_warned =
        effect_queue_add(queue, (struct effect){.kind = EFFECT_WARNING, .text = line.message});
}

/* The text is copied, since the owner may cause more effects while it handles this one. */
static bool copy_out(struct effect_queue *queue, const struct queued_effect *queued,
                     struct effect *effect)
{
    if (!text_buffer_set(&queue->taken_text, queue->texts.bytes + queued->text_offset))
        return false;
    *effect = queued->effect;
    if (effect->text)
        effect->text = queue->taken_text.bytes;
    if (effect->action) {
        queue->taken_action = queued->action;
        if (queued->action.path)
            queue->taken_action.path = queue->taken_text.bytes;
        effect->action = &queue->taken_action;
    }
    return true;
}

bool effect_queue_take(struct effect_queue *queue, struct effect *effect)
{
    bool is_taken = false;
    while (!is_taken && queue->taken_count < queue->list.count)
        is_taken = copy_out(queue, &queue->list.items[queue->taken_count++], effect);
    if (queue->taken_count == queue->list.count) {
        queue->taken_count = queue->list.count = 0;
        text_buffer_truncate(&queue->texts, 0);
    }
    return is_taken;
}
