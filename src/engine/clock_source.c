#include "engine/clock_source.h"

static const struct clock_format *format_of(const struct text_source *source)
{
    return &((const struct clock_source *)source)->format;
}

static int64_t unix_time(const struct layer *layer)
{
    return wall_time_at(&layer->context->wall, layer->context->clock.clock_time);
}

static bool read_words(const struct text_source *source, const struct layer *layer,
                       struct text_buffer *out)
{
    char text[CLOCK_TEXT_BYTES] = "";
    if (layer->context->wall.is_known)
        clock_format_write(format_of(source), unix_time(layer), text);
    return text_buffer_set(out, text);
}

static uint64_t version(const struct text_source *source, const struct layer *layer)
{
    (void)source;
    return layer->context->wall.is_known ? (uint64_t)unix_time(layer) : UINT64_MAX;
}

static int64_t next_wall_change(const struct text_source *source, const struct layer *layer)
{
    return clock_format_next_change(format_of(source), unix_time(layer));
}

const struct text_source clock_source_functions = {
    .read = read_words,
    .version = version,
    .next_wall_change = next_wall_change,
};
