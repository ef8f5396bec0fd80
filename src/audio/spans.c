#include "audio/spans.h"

#include <string.h>

/* A longer sound is taken for music or speech, which the next scene could not stop. */
#define LONGEST_EFFECT (5 * FLICKS_PER_SECOND)

int64_t span_sound_end(const struct span *span)
{
    return span->loops ? NEVER : span->origin + sample_at(span->sound->duration);
}

static int64_t end_of(const struct span *span)
{
    return min64(span->until, span_sound_end(span));
}

static void remove_span(struct spans *spans, int index)
{
    struct span *span = &spans->items[index];
    memmove(span, span + 1, (--spans->count - index) * sizeof *span);
}

/* One that has ended comes before one that still fades, and that before one that plays on. */
static int64_t need_for(const struct span *span, int64_t position)
{
    return end_of(span) <= position ? end_of(span) : span->until;
}

static int least_needed(const struct spans *spans, int64_t position)
{
    int least = 0;
    for (int i = 1; i < spans->count; i++)
        if (need_for(&spans->items[i], position) < need_for(&spans->items[least], position))
            least = i;
    return least;
}

void spans_add(struct spans *spans, struct span span)
{
    if (end_of(&span) <= span.from)
        return;
    if (spans->count == MAX_SPANS)
        remove_span(spans, least_needed(spans, span.from));
    spans->items[spans->count++] = span;
}

/* Adding a span may remove an earlier one, so call this from the last index to the first. */
static void change_volumes(struct spans *spans, int index, int64_t position, fixed volume,
                           fixed mix_volume)
{
    struct span *span = &spans->items[index], rest = *span;
    if (end_of(span) <= position || (span->volume == volume && span->mix_volume == mix_volume))
        return;
    rest.volume = volume;
    rest.mix_volume = mix_volume;
    if (span->from >= position) {
        *span = rest;
        return;
    }
    span->until = rest.from = position;
    spans_add(spans, rest);
}

void spans_set_mix_volume(struct spans *spans, int64_t position, fixed volume)
{
    for (int i = spans->count; i-- > 0;)
        change_volumes(spans, i, position, spans->items[i].volume, volume);
}

void spans_set_voice_volume(struct spans *spans, uint64_t voice, int64_t position, fixed volume)
{
    for (int i = spans->count; i-- > 0;)
        if (spans->items[i].voice == voice)
            change_volumes(spans, i, position, volume, spans->items[i].mix_volume);
}

void spans_fade_out(struct spans *spans, int64_t position, int64_t length)
{
    for (struct span *span = spans->items; span < spans->items + spans->count; span++) {
        if (span->sound->samples && !span->loops && span->sound->duration <= LONGEST_EFFECT)
            continue;
        if (span->until == NEVER) {
            span->fade_from = position;
            span->fade_until = position + length;
        }
        span->until = min64(span->until, position + length);
    }
}

bool spans_remove_ended(struct spans *spans, int64_t position)
{
    int count = spans->count;
    for (int i = count; i-- > 0;)
        if (end_of(&spans->items[i]) <= position)
            remove_span(spans, i);
    return spans->count < count;
}
