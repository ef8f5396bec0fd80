#include "scene/text_options.h"

#include "scene/scan.h"

#define DEFAULT_FONT_SIZE 24

static bool parse_font_size(const char *text, void *value, struct error *error)
{
    const char *at = text;
    int64_t size;
    bool valid = scan_integer(&at, &size);
    scan_word(&at, "px");
    if (!valid || !scan_end(&at) || size < 1 || size > MAX_FONT_SIZE)
        return fail_value(error, text, "a whole number of pixels from 1 to 4096");
    *(int *)value = size;
    return true;
}

static const struct key keys[] = {
    {"text", parse_text, offsetof(struct text_options, text)},
    {"font", parse_file_name, offsetof(struct text_options, font)},
    {"font-size", parse_font_size, offsetof(struct text_options, style.size)},
    {"color", parse_color, offsetof(struct text_options, style.color)},
    {0},
};

struct key_table text_options_init(struct text_options *options)
{
    *options = (struct text_options){"", NULL, {.size = DEFAULT_FONT_SIZE, .color = COLOR_WHITE}};
    return (struct key_table){keys, options};
}

static struct font *open_font(struct scene_parser *parser, const char *name, struct error *error)
{
    char path[PATH_MAX];
    if (name && !path_resolve(parser->file, name, path, error))
        return NULL;
    return text_cache_font(&parser->scene->text_cache, name ? path : NULL, &parser->scene->budget,
                           error);
}

struct rendered_text *text_options_render(struct scene_parser *parser,
                                          const struct section *section,
                                          struct text_options *options)
{
    struct scene *scene = parser->scene;
    struct error error;
    options->style.font = open_font(parser, options->font, &error);
    if (!options->style.font) {
        parser_add_error(parser, section, "font", error);
        return NULL;
    }
    struct rendered_text *rendered =
        text_render_escaped(&options->style, options->text, &scene->budget, &error);
    if (rendered && text_cache_keep(&scene->text_cache, rendered, &error))
        return rendered;
    parser_add_error(parser, section, "text", error);
    return NULL;
}
