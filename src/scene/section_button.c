/* [button NAME] */
#include "image/plate.h"
#include "scene/wording.h"

struct fields {
    const char *image;
    struct size size;
};

static const struct key keys[] = {
    {"image", parse_text, offsetof(struct fields, image)},
    {"size", parse_size, offsetof(struct fields, size)},
    ACTIONS_KEY("do"),
    {0},
};

static void use_reel(struct button_plan *plan, const struct reel *reel)
{
    plan->faces = reel->pictures.items;
    plan->face_count = min64(reel->pictures.count, 2);
    plan->face_size = reel->size;
}

static bool make_plates(struct loader *loader, struct size size, struct reel *reel,
                        struct error *error)
{
    reel->size = size;
    if (!array_reserve(&reel->pictures, 2))
        return fail_memory(error);
    while (reel->pictures.count < 2) {
        struct picture *plate =
            plate_create(size, reel->pictures.count, &loader->scene->budget, error);
        if (!plate)
            return false;
        reel->pictures.items[reel->pictures.count++] = plate;
    }
    return true;
}

/* Room for a finger around the label. */
static struct size size_for(const struct words *label, int font_size)
{
    int height = min64(label->size.height + font_size, MAX_SIDE);
    return (struct size){clamp64(label->size.width + font_size * 3 / 2, height, MAX_SIDE), height};
}

void read_button_section(struct loader *loader, const struct section *section, size_t index)
{
    struct layer_plan *layer = &loader->layers[index];
    struct button_plan *plan = &layer->button;
    struct fields fields = {0};
    struct wording wording;
    read_keys(loader, section,
              (struct key_table[]){start_wording(&wording),
                                   {keys, &fields},
                                   start_layer(layer, LAYER_BUTTON, section),
                                   {0}});
    if (layer->placement.random)
        complain(loader, section, "position",
                 "a button has a fixed place; give one such as 10, 20");
    if (need_key(loader, section, "do", "add"))
        plan->actions = read_actions(loader, section, "do");
    wording.lettering.align = 1;
    if (find_entry(section, "text"))
        plan->label = draw_wording(loader, section, &wording);

    struct error error;
    if (fields.image) {
        const struct name *name =
            names_need(&loader->scene->names, NAMES_IMAGE, "image", fields.image, &error);
        if (name)
            use_reel(plan, &loader->scene->reels[name->index]);
        else
            blame(loader, section, "image", error);
    } else if (need_key(loader, section, "text", "Start") && plan->label) {
        struct size size =
            fields.size.width ? fields.size : size_for(plan->label, wording.lettering.size);
        struct reel *plates = loader_add_reel(loader);
        if (plates && make_plates(loader, size, plates, &error))
            use_reel(plan, plates);
        else if (plates)
            blame(loader, section, "size", error);
    }
    plan->size = fields.size.width ? fields.size : plan->face_size;
}
