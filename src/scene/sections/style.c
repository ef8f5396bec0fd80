/* [style NAME]. scene/styles.c passes its entries on before any section is read. */
#include <stdio.h>

#include "scene/section_type.h"
#include "scene/styles.h"

/* How the style's own entry with this index was used. NULL after the last. */
static const struct style_use *own_use(const struct style *style, size_t index)
{
    const struct style_use *use =
        index < style->section.entry_count ? style->section.entries[index].style_use : NULL;
    return use && use->style == style->typed ? use : NULL;
}

static void link_style(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    const struct style *style = self->data;
    const struct style_use *use;
    for (size_t i = 0; (use = own_use(style, i)); i++) {
        const char *key = style->section.entries[i].key;
        if (!use->is_taken && use->nearest_key)
            parser_errorf(parser, section, key,
                          "unknown key \"%.60s\" in [style %.60s]; did you mean \"%s\"?", key,
                          self->text, use->nearest_key);
    }
}

static void warn_style(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    const struct style *style = self->data;
    /* An included file may have styles for other scenes. */
    if (!style->is_used && !parser_line_is_included(parser, section->line)) {
        char message[256];
        snprintf(message, sizeof message,
                 "no section uses the style; add style = %.60s to one, or remove the style",
                 self->text);
        diagnostics_warn(parser->diagnostics, parser->file, section->line, message);
    }
    const struct style_use *use;
    for (size_t i = 0; (use = own_use(style, i)); i++)
        if (use->is_skipped && !use->is_taken)
            warn_no_effect(parser, section, style->section.entries[i].key,
                           "no section that uses the style has such a key", NULL);
}

const struct section_type style_section = {
    .name = "style",
    .space = NAMES_PER_KIND,
    .data_size = sizeof(struct style),
    .link = link_style,
    .warn = warn_style,
};
