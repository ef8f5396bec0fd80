#include "scene/text_cache.h"

#include <stdlib.h>
#include <string.h>

#include "text/characters.h"

struct font_list *text_cache_fonts(struct text_cache *text_cache,
                                   const struct font_request *request, struct budget *budget,
                                   struct error *error)
{
    if (!text_cache->fonts)
        text_cache->fonts = font_library_create(budget, error);
    return text_cache->fonts ? font_list_open(text_cache->fonts, request, error) : NULL;
}

void text_cache_warn_missing(struct text_cache *text_cache, uint32_t character,
                             const struct log *log)
{
    if (text_cache->warned_count == MAX_MISSING_WARNINGS)
        return;
    for (size_t i = 0; i < text_cache->warned_count; i++)
        if (text_cache->warned[i] == character)
            return;
    text_cache->warned[text_cache->warned_count++] = character;
    log_line(log, "no font has %s, so it shows as a box; set font = a file that has it",
             character_name(character).text);
    if (text_cache->warned_count == MAX_MISSING_WARNINGS)
        log_line(log, "no font has %d of this scene's characters; any more get no warning",
                 MAX_MISSING_WARNINGS);
}

static void unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool escaped = from[0] == '\\' && (from[1] == 'n' || from[1] == '\\');
        from += escaped;
        *to++ = (char)(escaped && *from == 'n' ? '\n' : *from);
    }
    *to = '\0';
}

const char *text_unescaped(struct arena *arena, const char *typed)
{
    char *text = arena_strndup(arena, typed, strlen(typed));
    if (text)
        unescape(text);
    return text;
}

struct rendered_text *text_render_escaped(const struct text_style *style, const char *typed,
                                          struct budget *budget, struct error *error)
{
    char *text = strdup(typed);
    if (!text) {
        (void)fail_memory(error);
        return NULL;
    }
    unescape(text);
    struct rendered_text *rendered = text_render(style, text, budget, error);
    free(text);
    return rendered;
}

bool text_cache_keep(struct text_cache *text_cache, struct rendered_text *rendered,
                     struct error *error)
{
    if (array_push(&text_cache->kept, rendered))
        return true;
    rendered_text_unref(rendered);
    return fail_memory(error);
}

void text_cache_drop_texts(struct text_cache *text_cache)
{
    for (size_t i = 0; i < text_cache->kept.count; i++)
        rendered_text_unref(text_cache->kept.items[i]);
    text_cache->kept.count = 0;
}

void text_cache_finish(struct text_cache *text_cache)
{
    text_cache_drop_texts(text_cache);
    font_library_destroy(text_cache->fonts);
    free(text_cache->kept.items);
}
