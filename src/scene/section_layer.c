/* The keys that every layer has. */
#include <ctype.h>

#include "base/random.h"
#include "scene/loader.h"

static const struct key keys[] = {
    {"position", parse_position, offsetof(struct layer_plan, placement)},
    {0},
};

/* From the name alone, so that adding or moving other sections changes nothing here. */
static uint64_t stream_of(const char *name)
{
    uint64_t stream = 0;
    for (; *name; name++)
        stream = scramble(stream + tolower((unsigned char)*name));
    return stream;
}

struct key_table start_layer(struct layer_plan *layer, enum layer_kind kind,
                             const struct section *section)
{
    layer->kind = kind;
    layer->stream = stream_of(section->name);
    layer->visible = true;
    layer->opacity = FIXED_ONE;
    layer->tint = COLOR_WHITE;
    return (struct key_table){keys, layer};
}
