/* [container NAME] */
#include "engine/container.h"
#include "scene/layer_options.h"
#include "scene/section_type.h"

static const struct key keys[] = {
    {"size", parse_size_or_fill, offsetof(struct container_plan, size)},
    {"clip", parse_switch, offsetof(struct container_plan, clip)},
    {"modal", parse_switch, offsetof(struct container_plan, modal)},
    {0},
};

static void read_container(struct scene_parser *parser, const struct section *section,
                           const struct name *self)
{
    struct container_plan *plan = self->data;
    read_keys(
        parser, section,
        (struct key_table[]){{keys, plan}, layer_options_init(parser, self, &container_ops), {0}});
    if (size_equal(plan->size, SIZE_FILL))
        plan->size = (struct size){0};
    layer_options_refuse_random(parser, section, self);
}

static void warn_container(struct scene_parser *parser, const struct section *section,
                           const struct name *self)
{
    const struct container_plan *plan = self->data;
    if (plan->size.width == 0)
        warn_no_effect(parser, section, "anchor", "the container has the size of its parent",
                       "give it a size");
}

const struct section_type container_section = {
    .name = "container",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct container_plan),
    .read = read_container,
    .warn = warn_container,
};
