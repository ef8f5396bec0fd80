#include "scene/text_options.h"

#include <string.h>

#include "scene/template_source.h"
#include "scene/text_values.h"

#define DEFAULT_FONT_SIZE 24

static const struct key keys[] = {
    {"text", parse_text, offsetof(struct text_options, text)},
    {"font", parse_file_name, offsetof(struct text_options, font.names)},
    {"font-size", parse_font_size, offsetof(struct text_options, style.size)},
    {"font-weight", parse_font_weight, offsetof(struct text_options, font.weight)},
    {"font-style", parse_font_style, offsetof(struct text_options, font.italic)},
    {"font-face", parse_font_face, offsetof(struct text_options, font.face)},
    {"lang", parse_lang, offsetof(struct text_options, font.lang)},
    {"color", parse_color, offsetof(struct text_options, style.color)},
    {"width", parse_text_width, offsetof(struct text_options, style.wrap_width)},
    {"align", parse_align, offsetof(struct text_options, style.align)},
    {"valign", parse_valign, offsetof(struct text_options, style.valign)},
    {"line-height", parse_line_height, offsetof(struct text_options, style.line_height)},
    {"overflow", parse_overflow, offsetof(struct text_options, style.overflow)},
    {"outline", parse_outline, offsetof(struct text_options, style.outline)},
    {"shadow", parse_shadow, offsetof(struct text_options, style.shadow)},
    {"antialias", parse_antialias, offsetof(struct text_options, style.aliased)},
    {0},
};

struct key_table text_options_init(struct text_options *options)
{
    *options = (struct text_options){.text = "",
                                     .style = {.size = DEFAULT_FONT_SIZE, .color = COLOR_WHITE}};
    return (struct key_table){keys, options};
}

struct key_table text_options_separator_key(struct text_options *options)
{
    static const struct key separator_keys[] = {
        {"separator", parse_text, offsetof(struct text_options, separator)},
        {0},
    };
    return (struct key_table){separator_keys, options};
}

struct key_table text_options_init_style(struct text_options *options)
{
    struct key_table table = text_options_init(options);
    table.keys++; /* `text` is the first */
    return table;
}

/* Copies the tag into the scene, with `-` for `_`. */
static bool keep_lang(struct scene_parser *parser, struct text_options *options)
{
    const char *typed = options->font.lang;
    char *lang = parser_alloc(parser, strlen(typed) + 1, 1);
    for (size_t i = 0; lang && typed[i]; i++)
        lang[i] = (char)(typed[i] == '_' ? '-' : typed[i]);
    options->font.lang = options->style.lang = lang;
    return lang;
}

bool text_options_open(struct scene_parser *parser, const struct section *section,
                       struct text_options *options)
{
    struct scene *scene = parser->scene;
    options->font.relative_to = parser_file_of(parser, section, "font");
    if (!options->font.names) {
        if (parser->font_failed)
            return false;
        options->font.names = parser->font;
        options->font.relative_to = parser->font_file;
        parser->font_is_used = true;
    }
    if (options->font.lang && !keep_lang(parser, options))
        return false;
    struct error error;
    options->style.fonts =
        text_cache_fonts(&scene->text_cache, &options->font, &scene->budget, &error);
    if (!options->style.fonts)
        parser_add_error(parser, section, find_entry(section, "font") ? "font" : "font-face",
                         error);
    return options->style.fonts;
}

static struct rendered_text *render(struct scene *scene, const struct name *layer,
                                    struct text_options *options, struct error *error)
{
    if (options->separator &&
        !(options->separator = text_unescaped(&scene->arena, options->separator))) {
        (void)fail_memory(error);
        return NULL;
    }
    const char *words;
    if (!template_source_parse(scene, layer->index, options->text, options->separator,
                               &options->source, &words, error))
        return NULL;
    return text_render(&options->style, words ? words : "", &scene->budget, error);
}

struct rendered_text *text_options_render(struct scene_parser *parser,
                                          const struct section *section, const struct name *layer,
                                          struct text_options *options)
{
    if (!text_options_open(parser, section, options))
        return NULL;
    struct error error;
    struct rendered_text *rendered = render(parser->scene, layer, options, &error);
    if (rendered && text_cache_keep(&parser->scene->text_cache, rendered, &error))
        return rendered;
    parser_add_error(parser, section, "text", error);
    return NULL;
}
