/* [button NAME] */
#include "image/button_background.h"
#include "scene/text_options.h"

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

static void use_frames(struct button_plan *plan, const struct frame_set *frame_set)
{
    plan->faces = frame_set->pictures.items;
    plan->face_count = min64(frame_set->pictures.count, 2);
    plan->face_size = frame_set->size;
}

static bool make_backgrounds(struct scene_parser *parser, struct size size,
                             struct frame_set *frame_set, struct error *error)
{
    frame_set->size = size;
    if (!array_reserve(&frame_set->pictures, 2))
        return fail_memory(error);
    while (frame_set->pictures.count < 2) {
        struct picture *background = button_background_create(size, frame_set->pictures.count,
                                                              &parser->scene->budget, error);
        if (!background)
            return false;
        frame_set->pictures.items[frame_set->pictures.count++] = background;
    }
    return true;
}

/* Room for a finger around the label. */
static struct size size_for(const struct rendered_text *label, int font_size)
{
    int height = min64(label->size.height + font_size, MAX_SIDE);
    return (struct size){clamp64(label->size.width + font_size * 3 / 2, height, MAX_SIDE), height};
}

void read_button_section(struct scene_parser *parser, const struct section *section, size_t index)
{
    struct layer_plan *layer = &parser->layers[index];
    struct button_plan *plan = &layer->button;
    struct fields fields = {0};
    struct text_options options;
    read_keys(parser, section,
              (struct key_table[]){text_options_init(&options),
                                   {keys, &fields},
                                   start_layer(layer, LAYER_BUTTON, section),
                                   {0}});
    if (layer->placement.random)
        parser_errorf(parser, section, "position",
                      "a button has a fixed place; give one such as 10, 20");
    if (need_key(parser, section, "do", "add"))
        plan->actions = read_actions(parser, section, "do");
    options.style.align = 1;
    if (find_entry(section, "text"))
        plan->label = text_options_render(parser, section, &options);

    struct error error;
    if (fields.image) {
        const struct name *name =
            names_need(&parser->scene->names, NAMES_IMAGE, "image", fields.image, &error);
        if (name)
            use_frames(plan, &parser->scene->images[name->index]);
        else
            parser_add_error(parser, section, "image", error);
    } else if (need_key(parser, section, "text", "Start") && plan->label) {
        struct size size =
            fields.size.width ? fields.size : size_for(plan->label, options.style.size);
        struct frame_set *backgrounds = parser_add_frame_set(parser);
        if (backgrounds && make_backgrounds(parser, size, backgrounds, &error))
            use_frames(plan, backgrounds);
        else if (backgrounds)
            parser_add_error(parser, section, "size", error);
    }
    plan->size = fields.size.width ? fields.size : plan->face_size;
}
