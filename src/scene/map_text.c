#include "scene/map_text.h"

#include <string.h>

_Static_assert(MAX_MAP_FONT_SIZE <= MAX_FONT_SIZE, "every size of a map's text can be rendered");

static struct font_list *open_family(const struct map_text_context *context,
                                     const struct map_text *text, const char *family,
                                     struct error *error)
{
    struct scene *scene = context->parser->scene;
    const struct font_request request = {
        .names = family,
        .relative_to = parser_file_at(context->parser, context->line),
        .weight = text->bold ? FONT_WEIGHT_BOLD : FONT_WEIGHT_NORMAL,
        .italic = text->italic,
    };
    return text_cache_fonts(&scene->text_cache, &request, &scene->budget, error);
}

static void warn_once(struct map_text_context *context, const struct error *cause)
{
    if (context->has_warned)
        return;
    context->has_warned = true;
    struct error warning = *cause;
    error_locate(&warning, "the map's text is drawn in another font");
    diagnostics_warn(context->parser->diagnostics, context->parser->file, context->line,
                     warning.message);
}

/* Tries the text's own family, then the default one, and then the built-in font. */
static struct font_list *open_fonts(struct map_text_context *context, const struct map_text *text,
                                    struct error *error)
{
    struct font_list *fonts = open_family(context, text, text->family, error);
    if (!fonts && error->fault == FAULT_INPUT && strcmp(text->family, MAP_DEFAULT_FAMILY) != 0) {
        warn_once(context, error);
        fonts = open_family(context, text, MAP_DEFAULT_FAMILY, error);
    }
    return fonts || error->fault != FAULT_INPUT ? fonts : open_family(context, text, NULL, error);
}

struct rendered_text *map_text_render(void *context, const struct map_text *text,
                                      struct error *error)
{
    struct map_text_context *owner = context;
    const struct text_style style = {
        .fonts = open_fonts(owner, text, error),
        .size = text->size,
        .color = text->color,
        .wrap_width = text->wrap_width,
        .align = text->align,
    };
    return style.fonts ? text_render(&style, text->words, &owner->parser->scene->budget, error)
                       : NULL;
}
