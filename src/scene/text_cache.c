#include "scene/text_cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct font *text_cache_font(struct text_cache *text_cache, const char *path, struct budget *budget,
                             struct error *error)
{
    struct stat file = {0};
    bool exists = !path || stat(path, &file) == 0;
    for (size_t i = 0; exists && i < text_cache->fonts.count; i++) {
        const struct open_font *known = &text_cache->fonts.items[i];
        if (known->device == file.st_dev && known->inode == file.st_ino)
            return known->font;
    }
    struct font *font = font_create(path, budget, error);
    if (!font || array_push(&text_cache->fonts, (struct open_font){file.st_dev, file.st_ino, font}))
        return font;
    font_destroy(font);
    (void)fail_memory(error);
    return NULL;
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
    for (size_t i = 0; i < text_cache->fonts.count; i++)
        font_destroy(text_cache->fonts.items[i].font);
    free(text_cache->kept.items);
    free(text_cache->fonts.items);
}
