/* [sprite NAME] */
#include "scene/anim_options.h"
#include "scene/layer_options.h"
#include "scene/path_options.h"
#include "scene/section_type.h"

#define DEFAULT_MAX 10000

struct sprite_data {
    struct group_plan plan; /* first, because the layer takes this struct as its plan */
    bool fills_scene, has_live_image;
    bool starts_empty; /* by its own `count`, whatever --sprites says */
};

static const struct key keys[] = {
    {"count", parse_count, offsetof(struct group_plan, count)},
    {"min", parse_count, offsetof(struct group_plan, min)},
    {"max", parse_count, offsetof(struct group_plan, max)},
    {"velocity", parse_velocity, offsetof(struct group_plan, velocity)},
    {"speed", parse_speed, offsetof(struct group_plan, speed)},
    {"edge", parse_edge, offsetof(struct group_plan, edge)},
    {"area", parse_area, offsetof(struct group_plan, area)},
    ACTIONS_KEY("on-end"),
    ACTIONS_KEY("on-hit"),
    {"collide", parse_elsewhere, 0},
    {0},
};

/* Applies --sprites. Sprites beyond the scene's `count` are created as `add` creates them. */
static void override_count(struct group_plan *group, int32_t wanted)
{
    group->count = min64(group->count, wanted);
    group->extra = wanted - group->count;
}

static void check_counts(struct scene_parser *parser, const struct section *section,
                         struct group_plan *group)
{
    int32_t total = group->count + group->extra;
    if (!find_entry(section, "max"))
        group->max = max64(DEFAULT_MAX, max64(total, group->min));
    else if (group->min > group->max && find_entry(section, "min"))
        parser_errorf(parser, section, "min", "min is %d and max only %d; lower min or raise max",
                      group->min, group->max);

    add_to_sprite_limit(parser, section, "count", total);
}

static void read_sprite(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    struct sprite_data *data = self->data;
    struct group_plan *group = &data->plan;
    struct anim_options options;
    struct path_options path;
    *group = (struct group_plan){.count = 1, .min = 1};
    read_keys(parser, section,
              (struct key_table[]){anim_options_init(&options, self),
                                   {keys, group},
                                   path_options_init(&path),
                                   layer_options_init(parser, self, &group_ops),
                                   {0}});

    data->starts_empty = group->count == 0;
    if (parser->scene->first_group < 0) {
        parser->scene->first_group = self->index;
        if (parser->request->sprites >= 0)
            override_count(group, parser->request->sprites);
        parser->scene->stats.first_group_sprites = group->count;
    }
    parser->scene->stats.sprites += group->count;
    check_counts(parser, section, group);
    options.size = path_options_apply(parser, section, self, &path, group);
    options.fill_size = layer_options_parent_size(parser, self);
    struct anim_set set = anim_options_load(parser, section, &options);
    group->pictures = set.pictures;
    group->picture_count = set.picture_count;
    group->anims = set.anims;
    group->anim_count = set.anim_count;
    data->fills_scene = set.fills_scene;
    data->has_live_image = set.has_live_image;
}

static bool assign_collision_index(struct scene_parser *parser, struct group_plan *group,
                                   struct error *error)
{
    if (group->path.corner_count > 0)
        return fail_input(error,
                          "sprites on a map cannot collide; remove their group from this line");
    if (((const struct sprite_data *)group)->has_live_image)
        return fail_input(error, "sprites whose image has {…} or watch cannot collide; remove "
                                 "their group from this line");
    if (group->collision_mask)
        return true;
    if (parser->colliding_group_count == MAX_COLLIDING_GROUPS)
        return fail_input(error, "over the limit of %d groups that collide; merge some",
                          MAX_COLLIDING_GROUPS);
    group->collision_index = parser->colliding_group_count++;
    parser->colliding_groups[group->collision_index] = group;
    return true;
}

static bool add_collision_pair(struct scene_parser *parser, const struct name *self,
                               const char *text, struct error *error)
{
    struct group_plan *group = self->data;
    const struct name *name = names_need(&parser->scene->names, NAMES_LAYER, "sprite", text, error);
    if (!name || !assign_collision_index(parser, group, error))
        return false;
    if (parser->layers[name->index].parent != parser->layers[self->index].parent)
        return fail_input(
            error,
            "\"%.60s\" and \"%.60s\" cannot collide, because they are not in the same "
            "container; give both the same parent",
            self->text, name->text);
    struct group_plan *other = name->data;
    if (other != group && !assign_collision_index(parser, other, error))
        return false;
    group->collision_mask |= UINT64_C(1) << other->collision_index;
    other->collision_mask |= UINT64_C(1) << group->collision_index;
    return true;
}

static void read_collide_key(struct scene_parser *parser, const struct section *section,
                             const struct name *self)
{
    const struct entry *entry = find_entry(section, "collide");
    struct error error;
    if (entry && !*entry->value)
        parser_errorf(parser, section, "collide", "collide: name one or more [sprite] sections");
    char name[NAME_BYTES];
    for (const char *list = entry ? entry->value : ""; next_list_item(&list, name);) {
        if (!add_collision_pair(parser, self, name, &error)) {
            parser_add_error(parser, section, "collide", error);
            return;
        }
    }
}

static void link_sprite(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    struct group_plan *group = self->data;
    group->on_end = read_actions(parser, section, "on-end");
    group->on_hit = read_actions(parser, section, "on-hit");
    read_collide_key(parser, section, self);
}

static bool moves(const struct group_plan *group)
{
    return group->velocity.along[0] || group->velocity.along[1] || group->speed.high;
}

static bool can_end(const struct group_plan *group)
{
    return group->anims[0].animation.loop == LOOP_ONCE ||
           (group->edge == EDGE_REMOVE && moves(group));
}

static bool can_be_hit(const struct scene_parser *parser, const struct group_plan *group)
{
    for (int i = 0; i < parser->colliding_group_count; i++)
        if (group->collision_mask >> i & 1 && moves(parser->colliding_groups[i]))
            return true;
    return moves(group);
}

static void warn_path_keys(struct scene_parser *parser, const struct section *section,
                           const struct name *self)
{
    const struct group_plan *group = self->data;
    warn_no_effect(parser, section,
                   parser->layers[self->index].placement.random ? "anchor, position" : "anchor",
                   "sprites on a map follow their path", NULL);
    if (group->path.corners[group->path.corner_count - 1].steps == 0)
        warn_no_effect(parser, section, "step", "the path has only one cell", "add another");
}

static void warn_edge_keys(struct scene_parser *parser, const struct section *section,
                           const struct name *self)
{
    const struct group_plan *group = self->data;
    bool random = parser->layers[self->index].placement.random;
    if (!moves(group))
        warn_no_effect(parser, section, random ? "edge" : "edge, area", "the sprites do not move",
                       "give them a velocity or a speed");
    else if (group->edge == EDGE_NONE && !random)
        warn_no_effect(parser, section, "area", "edge = none ignores it", "choose another edge");
}

/* With both keys, `velocity` is for the sprites at the start and `speed` for those added later. */
static void warn_speed_keys(struct scene_parser *parser, const struct section *section,
                            const struct name *self)
{
    const struct sprite_data *data = self->data;
    const struct group_plan *group = &data->plan;
    /* In a group that collides, both keys set how often collisions are tested. */
    if (!find_entry(section, "velocity") || !find_entry(section, "speed") || group->collision_mask)
        return;
    bool is_first = parser->scene->first_group == self->index; /* --sprites ignores min and max */
    if (data->starts_empty)
        warn_no_effect(parser, section, "velocity", "count is 0, and added sprites take the speed",
                       "raise count");
    else if (group->min >= group->count && group->max <= group->count && !can_end(group) &&
             !is_first)
        warn_no_effect(parser, section, "speed",
                       "it is for added sprites, and min and max allow no change", "raise max");
}

static void warn_sprite(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    const struct sprite_data *data = self->data;
    const struct group_plan *group = &data->plan;
    if (group->path.corner_count == 0)
        layer_options_warn(parser, section, self, data->fills_scene);
    else
        warn_path_keys(parser, section, self);
    anim_options_warn(parser, section, group->anims, group->anim_count);
    warn_edge_keys(parser, section, self);
    warn_speed_keys(parser, section, self);
    if (!can_end(group))
        warn_no_effect(parser, section, "on-end", "no sprite can end",
                       "set loop = once, or edge = remove on sprites that move");
    if (!group->collision_mask)
        warn_no_effect(parser, section, "on-hit", "the group collides with nothing", "add collide");
    else if (!can_be_hit(parser, group))
        warn_no_effect(parser, section, "collide, on-hit",
                       "neither this group nor any that it collides with moves",
                       "give one a speed");
}

const struct section_type sprite_section = {
    .name = "sprite",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct sprite_data),
    .read = read_sprite,
    .link = link_sprite,
    .warn = warn_sprite,
};
