/* [sprite NAME] */
#include "scene/loader.h"

#define DEFAULT_MAX 10000

struct fields {
    struct group_plan group;
    const char *image;
};

static bool parse_edge(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {[EDGE_BOUNCE] = "bounce",
                                        [EDGE_WRAP] = "wrap",
                                        [EDGE_REMOVE] = "remove",
                                        [EDGE_NONE] = "none",
                                        NULL};
    return parse_choice(text, words, value, error);
}

static const struct key keys[] = {
    {"image", parse_text, offsetof(struct fields, image)},
    {"count", parse_count, offsetof(struct fields, group.count)},
    {"min", parse_count, offsetof(struct fields, group.min)},
    {"max", parse_count, offsetof(struct fields, group.max)},
    {"velocity", parse_velocity, offsetof(struct fields, group.velocity)},
    {"speed", parse_speed, offsetof(struct fields, group.speed)},
    {"edge", parse_edge, offsetof(struct fields, group.edge)},
    {0},
};

/* --sprites: any beyond the scene's own count are as if added by a key. */
static void override_count(struct group_plan *group, int32_t wanted)
{
    group->count = min64(group->count, wanted);
    group->extra = wanted - group->count;
}

static void settle_counts(struct loader *loader, const struct section *section,
                          struct group_plan *group)
{
    int32_t total = group->count + group->extra;
    if (!find_entry(section, "max"))
        group->max = max64(DEFAULT_MAX, max64(total, group->min));
    else if (group->min > group->max && find_entry(section, "min"))
        complain(loader, section, "min", "min is %d and max only %d; lower min or raise max",
                 group->min, group->max);

    bool was_within = loader->sprite_count <= MAX_SPRITES;
    loader->sprite_count += total;
    if (was_within && loader->sprite_count > MAX_SPRITES)
        complain(loader, section, "count",
                 "the groups together are over the limit of %d sprites; lower a count",
                 MAX_SPRITES);
}

static void dress(struct loader *loader, const struct section *section, const char *image,
                  struct group_plan *group)
{
    struct error error;
    const struct name *name =
        names_need(&loader->scene->names, NAMES_IMAGE, "image", image, &error);
    if (!name) {
        blame(loader, section, "image", error);
        return;
    }
    const struct reel *reel = &loader->scene->reels[name->index];
    struct look *look = loader_take(loader, 1, sizeof *look);
    if (!look)
        return;
    look->size = reel->size;
    look->animation = (struct animation){
        .frames = reel->all.frames.items, .count = 1, .frame_time = {100 * FLICKS_PER_MS, 1}};
    group->pictures = reel->pictures.items;
    group->picture_count = reel->pictures.count;
    group->looks = look;
    group->look_count = 1;
}

void read_sprite_section(struct loader *loader, const struct section *section, size_t index)
{
    struct layer_plan *layer = &loader->layers[index];
    struct fields fields = {.group = {.count = 1, .min = 1}};
    read_keys(loader, section,
              (struct key_table[]){{keys, &fields}, start_layer(layer, LAYER_GROUP, section), {0}});

    if (loader->scene->first_group == (int64_t)index && loader->request->sprites >= 0)
        override_count(&fields.group, loader->request->sprites);
    settle_counts(loader, section, &fields.group);
    if (need_key(loader, section, "image", "NAME") && fields.image)
        dress(loader, section, fields.image, &fields.group);
    layer->group = fields.group;
}
