#include "audio/mixer.h"

#include <string.h>

#include "audio/sound_file.h"

#define BLOCK_SAMPLES 512

/* The sums for the positions from `from` to `until`, in 1/65536 of a step. */
struct block {
    int64_t from, until;
    int64_t left[BLOCK_SAMPLES], right[BLOCK_SAMPLES];
};

static struct voice_delay delay_of(const struct mixer *mixer, uint64_t voice)
{
    for (int i = 0; i < mixer->spans.count; i++)
        if (mixer->spans.items[i].voice == voice)
            return mixer->delays[i];
    return (struct voice_delay){0};
}

static void set_delay(struct mixer *mixer, uint64_t voice, int64_t samples)
{
    for (int i = 0; i < mixer->spans.count; i++)
        if (mixer->spans.items[i].voice == voice)
            mixer->delays[i] = (struct voice_delay){true, samples};
}

void mixer_set_spans(struct mixer *mixer, const struct spans *spans)
{
    struct voice_delay delays[MAX_SPANS];
    for (int i = 0; i < spans->count; i++)
        delays[i] = delay_of(mixer, spans->items[i].voice);
    memcpy(mixer->delays, delays, spans->count * sizeof *delays);
    memcpy(mixer->spans.items, spans->items, spans->count * sizeof *spans->items);
    mixer->spans.count = spans->count;
}

static void add_samples(struct block *block, const struct span *span, int64_t position,
                        const struct stereo_sample *samples, int count)
{
    int32_t full_gain = ((int64_t)span->volume * span->mix_volume + FIXED_ONE / 2) / FIXED_ONE;
    int64_t fade_length = span->fade_until - span->fade_from;
    for (int i = 0, at = position - block->from; i < count; i++, at++) {
        int32_t gain = full_gain;
        if (fade_length > 0 && position + i > span->fade_from)
            gain = mul_div_floor(full_gain, span->fade_until - (position + i), fade_length);
        block->left[at] += (int64_t)samples[i].left * gain;
        block->right[at] += (int64_t)samples[i].right * gain;
    }
}

static void add_from_memory(struct block *block, const struct span *span, int64_t origin,
                            int64_t from, int64_t until)
{
    int64_t length = sample_at(span->sound->duration);
    while (from < until) {
        int64_t index = floor_mod(from - origin, length);
        int count = min64(until - from, length - index);
        add_samples(block, span, from, span->sound->samples + index, count);
        from += count;
    }
}

static void add_span(struct mixer *mixer, struct block *block, const struct span *span,
                     int64_t delay)
{
    int64_t origin = span->origin + delay;
    int64_t from = max64(block->from, max64(span->from, origin));
    int64_t until =
        min64(block->until, min64(span->until, add_saturated(span_sound_end(span), delay)));
    if (from >= until)
        return;
    if (span->sound->samples) {
        add_from_memory(block, span, origin, from, until);
        return;
    }
    struct stereo_sample samples[BLOCK_SAMPLES];
    bool is_ready = sound_read_streamed(span->sound, from - origin, samples, until - from,
                                        !mixer->is_live, mixer->cancel);
    bool is_starting = from == span->from + delay;
    if (!is_ready && is_starting && mixer->is_live && span->may_start_late &&
        until - span->from <= MAX_DELAY_SAMPLES)
        set_delay(mixer, span->voice, until - span->from);
    else
        add_samples(block, span, from, samples, until - from);
}

static void mix_block(struct mixer *mixer, struct block *block)
{
    for (int i = 0; i < mixer->spans.count; i++) {
        const struct span *span = &mixer->spans.items[i];
        if (span->from >= block->until)
            continue;
        if (mixer->is_live && span->may_start_late && !mixer->delays[i].is_set) {
            int64_t missed = max64(block->from - span->from, 0);
            set_delay(mixer, span->voice, missed <= MAX_DELAY_SAMPLES ? missed : 0);
        }
        add_span(mixer, block, span, mixer->delays[i].samples);
    }
}

static int16_t to_16_bits(int64_t sum)
{
    return clamp64((sum + FIXED_ONE / 2) >> 16, INT16_MIN, INT16_MAX);
}

void mixer_mix(struct mixer *mixer, int64_t position, struct stereo_sample *samples, size_t count)
{
    for (int64_t end = position + (int64_t)count; position < end; position += BLOCK_SAMPLES) {
        struct block block = {.from = position, .until = min64(position + BLOCK_SAMPLES, end)};
        mix_block(mixer, &block);
        for (int i = 0; i < block.until - block.from; i++)
            *samples++ =
                (struct stereo_sample){to_16_bits(block.left[i]), to_16_bits(block.right[i])};
    }
}
