#include "scene/collide.h"

static bool enlist(struct scene_parser *parser, struct group_plan *group, struct error *error)
{
    if (group->path.corner_count > 0)
        return fail_input(error, "a team on a map cannot collide; take it off this line");
    if (group->collision_mask)
        return true;
    if (parser->colliding_group_count == MAX_COLLIDING_GROUPS)
        return fail_input(error, "over the limit of %d groups that collide; merge some",
                          MAX_COLLIDING_GROUPS);
    group->collision_index = parser->colliding_group_count++;
    return true;
}

static bool add_collision_pair(struct scene_parser *parser, struct group_plan *group,
                               const char *text, struct error *error)
{
    const struct name *name = names_need(&parser->scene->names, NAMES_LAYER, "sprite", text, error);
    if (!name || !enlist(parser, group, error))
        return false;
    struct group_plan *other = &parser->layers[name->index].group;
    if (other != group && !enlist(parser, other, error))
        return false;
    group->collision_mask |= UINT64_C(1) << other->collision_index;
    other->collision_mask |= UINT64_C(1) << group->collision_index;
    return true;
}

void read_collide_key(struct scene_parser *parser, const struct section *section, size_t index)
{
    const struct entry *entry = find_entry(section, "collide");
    struct error error;
    if (entry && !*entry->value)
        parser_errorf(parser, section, "collide", "collide: name one or more [sprite] sections");
    char name[NAME_BYTES];
    for (const char *list = entry ? entry->value : ""; take_listed_name(&list, name);) {
        if (!add_collision_pair(parser, &parser->layers[index].group, name, &error)) {
            parser_add_error(parser, section, "collide", error);
            return;
        }
    }
}
