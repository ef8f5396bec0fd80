/* [box NAME] */
#include <stdlib.h>
#include <string.h>

#include "engine/box.h"
#include "engine/variable.h"
#include "image/rounded_rect.h"
#include "scene/layer_options.h"
#include "scene/section_type.h"
#include "scene/stops.h"
#include "scene/text_values.h"

struct fields {
    struct rounded_rect rect;
    struct border border;
    int towards;
};

/* Fills the colours of a struct rounded_rect. */
static bool parse_gradient(const char *text, void *value, struct error *error)
{
    struct rounded_rect *rect = value;
    uint32_t arrows = count_arrows(text);
    if (arrows == 0)
        return parse_color(text, &rect->fill, error);
    char *copy = strdup(text), *rest = copy;
    if (!copy)
        return fail_memory(error);
    const char *from = cut_stop(&rest), *to = cut_stop(&rest);
    rect->has_gradient =
        arrows == 1 && *from && *to
            ? parse_color(from, &rect->fill, error) && parse_color(to, &rect->fill_end, error)
            : fail_value(error, text, "a gradient of two colours, such as navy -> teal");
    free(copy);
    return rect->has_gradient;
}

static bool parse_direction(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {[SIDE_RIGHT] = "right",
                                        [SIDE_LEFT] = "left",
                                        [SIDE_BOTTOM] = "down",
                                        [SIDE_TOP] = "up",
                                        NULL};
    return parse_choice(text, words, value, error);
}

static const struct key keys[] = {
    {"size", parse_size_or_fill, offsetof(struct fields, rect.size)},
    {"color", parse_gradient, offsetof(struct fields, rect)},
    {"radius", parse_radius, offsetof(struct fields, rect.radius)},
    {"border", parse_border, offsetof(struct fields, border)},
    {"direction", parse_direction, offsetof(struct fields, towards)},
    {"fill", parse_elsewhere, 0},
    {0},
};

static bool make_tiles(struct scene_parser *parser, const struct section *section,
                       const struct rounded_rect *rect, struct tiled_picture *tiled)
{
    struct error error;
    struct frame_set *frame_set = parser_add_frame_set(parser);
    if (!frame_set)
        return false;
    if (rounded_rect_draw_tiled(rect, tiled, frame_set, &parser->scene->budget, &error))
        return true;
    parser_add_error(parser, section, "size", error);
    return false;
}

static void read_box(struct scene_parser *parser, const struct section *section,
                     const struct name *self)
{
    struct box_plan *plan = self->data;
    struct fields fields = {
        .rect = {.size = SIZE_FILL, .fill = COLOR_WHITE, .samples = SMOOTH_SAMPLES}};
    if (!read_keys(
            parser, section,
            (struct key_table[]){{keys, &fields}, layer_options_init(parser, self, &box_ops), {0}}))
        return;
    layer_options_refuse_random(parser, section, self);
    struct rounded_rect rect = fields.rect;
    if (size_equal(rect.size, SIZE_FILL))
        rect.size = layer_options_parent_size(parser, self);
    rect.towards = plan->towards = fields.towards;
    rect.border_width = plan->border_width = fields.border.width;
    rect.border = fields.border.color;
    plan->is_bar = find_entry(section, "fill");
    if (make_tiles(parser, section, &rect, &plan->filled) && plan->is_bar &&
        rect.border_width > 0) {
        rect.fill = 0;
        rect.has_gradient = false;
        make_tiles(parser, section, &rect, &plan->empty);
    }
}

static bool find_variable(const struct names *names, const char *text, struct box_plan *plan,
                          struct error *error)
{
    const struct name *name = names_need(names, NAMES_PROVIDER, "var", text, error);
    if (!name && parse_color(text, &(color){0}, &(struct error){0}))
        return fail_input(error, "this key names a bar's variable; for a colour, write color = %s",
                          text);
    if (!name)
        return false;
    const struct variable_plan *variable = name->data;
    plan->variable = name->index;
    plan->min = variable->has_min ? variable->min : 0;
    plan->max = variable->has_max ? variable->max : 100 * DECIMAL_ONE;
    return plan->min < plan->max ||
           fail_input(
               error,
               "a bar runs from min (0) to max (100); give [var %.60s] a max that is above its min",
               name->text);
}

static void link_box(struct scene_parser *parser, const struct section *section,
                     const struct name *self)
{
    const struct entry *fill = find_entry(section, "fill");
    struct error error;
    if (fill && !find_variable(&parser->scene->names, fill->value, self->data, &error)) {
        error_locate(&error, "fill");
        parser_add_error(parser, section, "fill", error);
    }
}

static void warn_box(struct scene_parser *parser, const struct section *section,
                     const struct name *self)
{
    const struct box_plan *plan = self->data;
    const struct entry *size = find_entry(section, "size"), *colors = find_entry(section, "color");
    if (!size || is_word(size->value, "fill"))
        warn_no_effect(parser, section, "anchor", "the box has the size of its parent",
                       "give it a size");
    if (!plan->is_bar && !(colors && count_arrows(colors->value)))
        warn_no_effect(parser, section, "direction", "the box is neither a gradient nor a bar",
                       "give it two colours, as in navy -> teal, or a fill");
}

const struct section_type box_section = {
    .name = "box",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct box_plan),
    .read = read_box,
    .link = link_box,
    .warn = warn_box,
};
