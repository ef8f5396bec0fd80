/* [button NAME] */
#include <stdlib.h>

#include "engine/button.h"
#include "image/button_background.h"
#include "scene/layer_options.h"
#include "scene/section_type.h"
#include "scene/sections/image.h"
#include "scene/styles.h"
#include "scene/text_maker.h"
#include "scene/text_options.h"
#include "scene/text_values.h"

struct button_data {
    struct button_plan plan; /* first, because the layer takes this struct as its plan */
    struct text_maker maker;
};

struct fields {
    const char *image;
    struct size size;
    struct button_style style;
};

static const struct key keys[] = {
    {"image", parse_text, offsetof(struct fields, image)},
    {"size", parse_size, offsetof(struct fields, size)},
    {"background", parse_color, offsetof(struct fields, style.background)},
    {"radius", parse_radius, offsetof(struct fields, style.radius)},
    ACTIONS_KEY("do"),
    {0},
};

static void use_frames(struct button_plan *plan, const struct frame_set *frame_set)
{
    plan->backgrounds = frame_set->pictures.items;
    plan->background_count = min64(frame_set->pictures.count, 2);
    plan->background_size = frame_set->size;
}

static void use_image(struct scene_parser *parser, const struct section *section,
                      const struct name *self, const char *name)
{
    struct image *image = image_find(parser, section, "image", name);
    if (image && image->maker) {
        struct button_plan *plan = self->data;
        plan->image = image_use_live(parser, image, self, (struct size){0},
                                     layer_options_parent_size(parser, self),
                                     &(struct anim_choice){.direction = -1});
        plan->has_image_size = !find_entry(section, "size");
    }
    if (image && image->is_live && !find_entry(section, "size") &&
        (find_entry(section, "valign") || find_entry(section, "overflow")))
        parser_errorf(parser, section, "image",
                      "valign and overflow need the button's size, which an image with {…} or "
                      "watch cannot give; add a size");
    if (!image || image->frames.pictures.count == 0)
        return;
    const struct frame_set *frames =
        image_in_parent(parser, section, image, layer_options_parent_size(parser, self), false);
    if (frames)
        use_frames(self->data, frames);
}

static bool make_backgrounds(struct scene_parser *parser, const struct button_style *style,
                             struct size size, struct frame_set *frame_set, struct error *error)
{
    frame_set->size = size;
    if (!array_reserve(&frame_set->pictures, 2))
        return fail_memory(error);
    while (frame_set->pictures.count < 2) {
        struct rounded_rect rect = button_background(style, size, frame_set->pictures.count);
        struct picture *background = rounded_rect_draw(&rect, &parser->scene->budget, error);
        if (!background)
            return false;
        frame_set->pictures.items[frame_set->pictures.count++] = background;
    }
    return true;
}

/* The size of the label plus its outline, shadow and padding, and at least as wide as it is high.
 */
static struct size default_size(const struct rendered_text *label, const struct text_style *style)
{
    int outline = (style->outline.width + SUBPIXELS - 1) / SUBPIXELS;
    int width = label->size.width + 2 * (outline + abs(style->shadow.offset.x));
    int height = label->size.height + 2 * (outline + abs(style->shadow.offset.y));
    height = min64(height + style->size, MAX_SIDE);
    return (struct size){clamp64(width + style->size * 3 / 2, height, MAX_SIDE), height};
}

/*
 * `width` wraps the label, and is what `align` aligns it in. `size`, which is empty if the button
 * takes its size from the label, is the label's box only for `valign` and `overflow`.
 */
static void set_label_box(const struct section *section, struct size size, struct text_style *style)
{
    bool is_fitted = style->overflow != OVERFLOW_CLIP;
    if (!find_entry(section, "align"))
        style->align = ALIGN_CENTER;
    if (!find_entry(section, "valign"))
        style->valign = ALIGN_CENTER;
    if (is_fitted || style->valign != ALIGN_CENTER)
        style->box.height = size.height;
    style->box.width = style->wrap_width;
    if (is_fitted && !style->wrap_width) /* with a margin at each side */
        style->box.width = size.width - min64(size.height / 2, size.width / 4);
}

static void use_source(struct scene_parser *parser, const struct section *section,
                       const struct name *self, const struct text_options *options)
{
    struct button_data *data = self->data;
    data->maker = text_maker_of(&options->style, self);
    data->plan.maker = &data->maker.maker;
    data->plan.source = options->source;
    if (!find_entry(section, "size") && !find_entry(section, "image"))
        parser_errorf(parser, section, "text",
                      "a label with {…} changes, so it cannot give the button its size; add a size "
                      "such as 300x80");
}

static void read_button(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    struct button_plan *plan = self->data;
    struct fields fields = {0};
    struct text_options options;
    read_keys(parser, section,
              (struct key_table[]){text_options_init(&options),
                                   text_options_separator_key(&options),
                                   {keys, &fields},
                                   layer_options_init(parser, self, &button_ops),
                                   {0}});
    fields.style.has_background = find_entry(section, "background");
    fields.style.has_radius = find_entry(section, "radius");
    if (fields.style.has_background && !fields.image && !find_entry(section, "color"))
        options.style.color = button_label_color(fields.style.background);
    if (key_overrides(section, "width", "size"))
        fields.size.width = options.style.wrap_width;
    layer_options_refuse_random(parser, section, self);
    if (fields.image)
        use_image(parser, section, self, fields.image);
    set_label_box(section, fields.size.width ? fields.size : plan->background_size, &options.style);
    if (find_entry(section, "text"))
        plan->label = text_options_render(parser, section, self, &options);
    if (options.source)
        use_source(parser, section, self, &options);

    if (!fields.image && require_key(parser, section, "text", "Start") && plan->label) {
        struct error error;
        struct size size =
            fields.size.width ? fields.size : default_size(plan->label, &options.style);
        struct frame_set *backgrounds = parser_add_frame_set(parser);
        if (backgrounds && make_backgrounds(parser, &fields.style, size, backgrounds, &error))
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
    if (find_entry(section, "on-tap") || require_key(parser, section, "do", "add"))
        plan->actions = read_actions(parser, section, "do");
}

static void warn_unsized(struct scene_parser *parser, const struct section *section)
{
    const struct entry *overflow = find_entry(section, "overflow");
    bool can_shrink =
        overflow && is_word(overflow->value, "shrink") && find_entry(section, "width");
    warn_no_effect(parser, section, can_shrink ? "valign" : "valign, overflow",
                   "the button takes its size from its text", "give it a size");
}

static void warn_button(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    const struct button_plan *plan = self->data;
    const struct rendered_text *label = plan->label;
    if (label && !plan->has_image_size && !find_entry(section, "overflow") &&
        (label->is_clipped || label->size.width > plan->size.width ||
         label->size.height > plan->size.height))
        diagnostics_note(parser->diagnostics, parser->file, section->line,
                         "the label is larger than the button, and is cut off; enlarge its size, "
                         "wrap it with width, or set overflow to shrink, ellipsis or clip");
    if (find_entry(section, "image"))
        warn_no_effect(parser, section, "background, radius",
                       "the image is the button's background", "remove the image");
    if (!plan->source)
        warn_no_effect(parser, section, "separator", "the text has no {…} with a *", NULL);
    const struct entry *text = find_entry(section, "text");
    /* Without an image, the font sets the button's size even if the text is empty. */
    if (find_entry(section, "image") && (!text || !*text->value))
        warn_no_effect(parser, section, TEXT_STYLE_KEYS, "the button has no text", "add one");
    else if (!find_entry(section, "image") && !find_entry(section, "size"))
        warn_unsized(parser, section);
}

const struct section_type button_section = {
    .name = "button",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct button_data),
    .read = read_button,
    .link = link_button,
    .warn = warn_button,
};
