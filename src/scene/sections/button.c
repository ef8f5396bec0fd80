/* [button NAME] */
#include "engine/button.h"
#include "image/button_background.h"
#include "scene/layer_options.h"
#include "scene/section_type.h"
#include "scene/sections/image.h"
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
    plan->backgrounds = frame_set->pictures.items;
    plan->background_count = min64(frame_set->pictures.count, 2);
    plan->background_size = frame_set->size;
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

/* The size of the label plus padding, and at least as wide as it is high. */
static struct size default_size(const struct rendered_text *label, int font_size)
{
    int height = min64(label->size.height + font_size, MAX_SIDE);
    return (struct size){clamp64(label->size.width + font_size * 3 / 2, height, MAX_SIDE), height};
}

static void read_button(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    struct layer_plan *layer = &parser->layers[self->index];
    struct button_plan *plan = self->data;
    struct fields fields = {0};
    struct text_options options;
    read_keys(parser, section,
              (struct key_table[]){text_options_init(&options),
                                   {keys, &fields},
                                   layer_options_init(parser, self, &button_ops),
                                   {0}});
    if (layer->placement.random)
        parser_errorf(parser, section, "position",
                      "a button cannot be placed at random; give a position such as 10, 20");
    options.style.align = 1;
    if (find_entry(section, "text"))
        plan->label = text_options_render(parser, section, &options);

    struct error error;
    if (fields.image) {
        const struct image *image = image_find(parser, section, "image", fields.image);
        if (image)
            use_frames(plan, &image->frames);
    } else if (require_key(parser, section, "text", "Start") && plan->label) {
        struct size size =
            fields.size.width ? fields.size : default_size(plan->label, options.style.size);
        struct frame_set *backgrounds = parser_add_frame_set(parser);
        if (backgrounds && make_backgrounds(parser, size, backgrounds, &error))
            use_frames(plan, backgrounds);
        else if (backgrounds)
            parser_add_error(parser, section, "size", error);
    }
    plan->size = fields.size.width ? fields.size : plan->background_size;
}

static void link_button(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    struct button_plan *plan = self->data;
    if (require_key(parser, section, "do", "add"))
        plan->actions = read_actions(parser, section, "do");
}

static void warn_button(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    (void)self;
    const struct entry *text = find_entry(section, "text");
    /* Without an image, the font sets the button's size even if the text is empty. */
    if (find_entry(section, "image") && (!text || !*text->value))
        warn_no_effect(parser, section, "font, font-size, color", "the button has no text",
                       "add one");
}

const struct section_type button_section = {
    .name = "button",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct button_plan),
    .read = read_button,
    .link = link_button,
    .warn = warn_button,
};
