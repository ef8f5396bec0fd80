#include "scene/texts.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct font *texts_font(struct texts *texts, const char *path, struct budget *budget,
                        struct error *error)
{
    struct stat file = {0};
    bool exists = !path || stat(path, &file) == 0;
    for (size_t i = 0; exists && i < texts->fonts.count; i++) {
        const struct open_font *known = &texts->fonts.items[i];
        if (known->device == file.st_dev && known->inode == file.st_ino)
            return known->font;
    }
    struct font *font = font_create(path, budget, error);
    if (!font || array_push(&texts->fonts, (struct open_font){file.st_dev, file.st_ino, font}))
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

struct words *texts_draw(const struct lettering *lettering, const char *typed,
                         struct budget *budget, struct error *error)
{
    char *text = strdup(typed);
    if (!text) {
        (void)fail_memory(error);
        return NULL;
    }
    unescape(text);
    struct words *words = lettering_draw(lettering, text, budget, error);
    free(text);
    return words;
}

bool texts_keep(struct texts *texts, struct words *words, struct error *error)
{
    if (array_push(&texts->kept, words))
        return true;
    words_release(words);
    return fail_memory(error);
}

void texts_finish(struct texts *texts)
{
    for (size_t i = 0; i < texts->kept.count; i++)
        words_release(texts->kept.items[i]);
    for (size_t i = 0; i < texts->fonts.count; i++)
        font_destroy(texts->fonts.items[i].font);
    free(texts->kept.items);
    free(texts->fonts.items);
}
