/* [qr NAME] */
#include <stdlib.h>

#include "engine/qr_layer.h"
#include "image/qr_code.h"
#include "scene/content_job.h"
#include "scene/layer_options.h"
#include "scene/live_options.h"
#include "scene/section_type.h"

struct qr_maker {
    struct content_maker maker;
    struct qr_style style;
    const char *name;
};

struct qr_data {
    struct qr_plan plan; /* first, since the layer's data is the section's */
    struct qr_maker maker;
};

static const struct key keys[] = {
    {"text", parse_elsewhere, 0},
    {"size", parse_size_or_fill, offsetof(struct qr_style, size)},
    {"color", parse_color, offsetof(struct qr_style, color)},
    {"background", parse_color, offsetof(struct qr_style, background)},
    {0},
};

static void destroy_content(struct content *content)
{
    picture_destroy(((struct qr_content *)content)->picture);
    free(content);
}

static struct content *make_content(const struct content_maker *maker, struct bytes request,
                                    struct content_job *job, struct error *error)
{
    const struct qr_maker *qr = (const struct qr_maker *)maker;
    struct qr_content *made = calloc(1, sizeof *made);
    if (!made) {
        (void)fail_memory(error);
    } else if ((made->picture =
                    qr_code_draw((const char *)request.data, &qr->style, &job->budget, error))) {
        made->content.destroy = destroy_content;
        return &made->content;
    }
    free(made);
    error_locate(error, "[qr %.60s] stays as it is", qr->name);
    return NULL;
}

static void read_qr(struct scene_parser *parser, const struct section *section,
                    const struct name *self)
{
    struct qr_data *data = self->data;
    struct qr_style *style = &data->maker.style;
    data->maker = (struct qr_maker){
        {QUEUE_TEXT, make_content}, {{256, 256}, COLOR_BLACK, COLOR_WHITE}, self->text};
    data->plan.maker = &data->maker.maker;
    if (!read_keys(parser, section,
                   (struct key_table[]){
                       {keys, style}, layer_options_init(parser, self, &qr_layer_ops), {0}}))
        return;
    layer_options_refuse_random(parser, section, self);
    if (size_equal(style->size, SIZE_FILL))
        style->size = layer_options_parent_size(parser, self);
    data->plan.size = style->size;
    if (!require_key(parser, section, "text", "https://example.org") ||
        !(data->plan.text = read_template(parser, section, "text")))
        return;

    struct error error;
    const char *text = template_constant(data->plan.text);
    if (text && !*text)
        parser_errorf(parser, section, "text",
                      "text: it is empty; give the words or the link that the QR code holds");
    else if (text &&
             !(data->plan.picture = qr_code_draw(text, style, &parser->scene->budget, &error)))
        parser_add_error(parser, section, "text", error);
    else if (!text && !qr_code_check(style->size, &error))
        parser_add_error(parser, section, "size", error);
}

static void warn_qr(struct scene_parser *parser, const struct section *section,
                    const struct name *self)
{
    const struct entry *size = find_entry(section, "size");
    layer_options_warn(parser, section, self, size && is_word(size->value, "fill"));
}

static void finish_qr(void *data)
{
    picture_destroy(((struct qr_data *)data)->plan.picture);
}

const struct section_type qr_section = {
    .name = "qr",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct qr_data),
    .read = read_qr,
    .warn = warn_qr,
    .finish = finish_qr,
};
