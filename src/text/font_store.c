#include "text/font_store.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool font_store_init(struct font_store *store, struct budget *budget, struct error *error)
{
    store->context.budget = budget;
    return FT_Init_FreeType(&store->context.freetype) == 0 || fail_memory(error);
}

static void release_file(struct font_store *store, struct font_file *file)
{
    budget_release_file(store->context.budget, &file->contents);
    free(file->path);
}

void font_store_finish(struct font_store *store)
{
    glyph_cache_finish(&store->context.cache);
    for (size_t i = 0; i < store->fonts.count; i++)
        font_destroy(store->fonts.items[i]);
    for (size_t i = 0; i < store->files.count; i++)
        release_file(store, &store->files.items[i]);
    FT_Done_FreeType(store->context.freetype);
    free(store->fonts.items);
    free(store->files.items);
}

static bool get_file(struct font_store *store, const char *path, struct font_file *file,
                     struct error *error)
{
    struct stat status = {0};
    bool exists = stat(path, &status) == 0;
    for (size_t i = 0; i < store->files.count; i++) {
        *file = store->files.items[i];
        if (strcmp(file->path, path) == 0 ||
            (exists && file->device == status.st_dev && file->inode == status.st_ino))
            return true;
    }
    *file = (struct font_file){.device = status.st_dev, .inode = status.st_ino};
    if (!budget_read_file(store->context.budget, path, &file->contents, error))
        return false;
    file->path = strdup(path);
    if (file->path && array_push(&store->files, *file))
        return true;
    release_file(store, file);
    return fail_memory(error);
}

struct font *font_store_open(struct font_store *store, const char *path,
                             struct font_variant variant, struct error *error)
{
    struct font_file file = {0};
    if (path && !get_file(store, path, &file, error))
        return NULL;
    for (size_t i = 0; i < store->fonts.count; i++) {
        struct font *font = store->fonts.items[i];
        if (font->path == file.path && font->variant.face == variant.face &&
            font->variant.weight == variant.weight && font->variant.italic == variant.italic)
            return font;
    }
    struct font *font = font_create(&store->context, file.path, file.contents, variant, error);
    if (!font || array_push(&store->fonts, font))
        return font;
    font_destroy(font);
    (void)fail_memory(error);
    return NULL;
}
