#include "scene/collide.h"

static bool enlist(struct loader *loader, struct group_plan *group, struct error *error)
{
    if (group->route.corner_count > 0)
        return fail_input(error, "a team on a map cannot collide; take it off this line");
    if (group->foes)
        return true;
    if (loader->party_count == MAX_COLLIDING_GROUPS)
        return fail_input(error, "over the limit of %d groups that collide; merge some",
                          MAX_COLLIDING_GROUPS);
    group->party = loader->party_count++;
    return true;
}

static bool make_foes(struct loader *loader, struct group_plan *group, const char *text,
                      struct error *error)
{
    const struct name *name = names_need(&loader->scene->names, NAMES_LAYER, "sprite", text, error);
    if (!name || !enlist(loader, group, error))
        return false;
    struct group_plan *other = &loader->layers[name->index].group;
    if (other != group && !enlist(loader, other, error))
        return false;
    group->foes |= UINT64_C(1) << other->party;
    other->foes |= UINT64_C(1) << group->party;
    return true;
}

void read_collide_key(struct loader *loader, const struct section *section, size_t index)
{
    const struct entry *entry = find_entry(section, "collide");
    struct error error;
    if (entry && !*entry->value)
        complain(loader, section, "collide", "collide: name one or more [sprite] sections");
    char name[NAME_BYTES];
    for (const char *list = entry ? entry->value : ""; take_listed_name(&list, name);) {
        if (!make_foes(loader, &loader->layers[index].group, name, &error)) {
            blame(loader, section, "collide", error);
            return;
        }
    }
}
