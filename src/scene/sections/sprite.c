/* [sprite NAME] */
#include "scene/anim_options.h"
#include "scene/path_options.h"

#define DEFAULT_MAX 10000

/* For a key that is read once the groups it names are there. */
static bool parse_later(const char *text, void *value, struct error *error)
{
    (void)value;
    return parse_text(text, &text, error);
}

static const struct key keys[] = {
    {"count", parse_count, offsetof(struct group_plan, count)},
    {"min", parse_count, offsetof(struct group_plan, min)},
    {"max", parse_count, offsetof(struct group_plan, max)},
    {"velocity", parse_velocity, offsetof(struct group_plan, velocity)},
    {"speed", parse_speed, offsetof(struct group_plan, speed)},
    {"edge", parse_edge, offsetof(struct group_plan, edge)},
    {"area", parse_area, offsetof(struct group_plan, area)},
    ACTIONS_KEY("on-end"),
    ACTIONS_KEY("on-tap"),
    ACTIONS_KEY("on-hit"),
    {"collide", parse_later, 0},
    {0},
};

/* --sprites: any beyond the scene's own count are as if added by a key. */
static void override_count(struct group_plan *group, int32_t wanted)
{
    group->count = min64(group->count, wanted);
    group->extra = wanted - group->count;
}

static void settle_counts(struct scene_parser *parser, const struct section *section,
                          struct group_plan *group)
{
    int32_t total = group->count + group->extra;
    if (!find_entry(section, "max"))
        group->max = max64(DEFAULT_MAX, max64(total, group->min));
    else if (group->min > group->max && find_entry(section, "min"))
        parser_errorf(parser, section, "min", "min is %d and max only %d; lower min or raise max",
                      group->min, group->max);

    claim_sprites(parser, section, "count", total);
}

void read_sprite_section(struct scene_parser *parser, const struct section *section, size_t index)
{
    struct layer_plan *layer = &parser->layers[index];
    struct group_plan *group = &layer->group;
    struct anim_options options;
    struct path_options path;
    *group = (struct group_plan){.count = 1, .min = 1};
    read_keys(parser, section,
              (struct key_table[]){anim_options_init(&options),
                                   {keys, group},
                                   path_options_init(&path),
                                   start_layer(layer, LAYER_GROUP, section),
                                   {0}});

    if (parser->scene->first_group == (int64_t)index && parser->request->sprites >= 0)
        override_count(group, parser->request->sprites);
    settle_counts(parser, section, group);
    options.size = path_options_apply(parser, section, &path, group);
    group_load_anims(parser, section, &options, group);
    group->on_end = read_actions(parser, section, "on-end");
    group->on_tap = read_actions(parser, section, "on-tap");
    group->on_hit = read_actions(parser, section, "on-hit");
}
