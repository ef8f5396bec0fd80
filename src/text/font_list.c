#include "text/font_list.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "text/font_coverage.h"
#include "text/font_store.h"

struct font_list {
    struct font_library *library;
    struct font_variant variant;
    ARRAY(struct font *) fonts; /* the last is the built-in font */
};

struct font_library {
    struct font_store store;
    ARRAY(struct font_list *) lists;
};

struct font_library *font_library_create(struct budget *budget, struct error *error)
{
    struct font_library *library = calloc(1, sizeof *library);
    if (library ? font_store_init(&library->store, budget, error) : fail_memory(error))
        return library;
    font_library_destroy(library);
    return NULL;
}

static void destroy_list(struct font_list *list)
{
    if (!list)
        return;
    free(list->fonts.items);
    free(list);
}

void font_library_destroy(struct font_library *library)
{
    if (!library)
        return;
    for (size_t i = 0; i < library->lists.count; i++)
        destroy_list(library->lists.items[i]);
    free(library->lists.items);
    font_store_finish(&library->store);
    free(library);
}

static bool add_file(struct font_list *list, const char *path, int face, struct error *error)
{
    struct font_variant variant = list->variant;
    variant.face = face;
    struct font *font = font_store_open(&list->library->store, path, variant, error);
    return font && (array_push(&list->fonts, font) || fail_memory(error));
}

static bool add_names(struct font_list *list, const struct font_request *request,
                      struct error *error)
{
    char path[PATH_MAX];
    return path_resolve(request->relative_to, request->names, path, error) &&
           add_file(list, path, request->face, error);
}

struct font_list *font_list_open(struct font_library *library, const struct font_request *request,
                                 struct error *error)
{
    struct font_list *list = calloc(1, sizeof *list);
    if (!list) {
        (void)fail_memory(error);
        return NULL;
    }
    list->library = library;
    list->variant = (struct font_variant){
        .weight = request->weight ? request->weight : FONT_WEIGHT_NORMAL, request->italic};
    if ((!request->names || add_names(list, request, error)) && add_file(list, NULL, 0, error) &&
        (array_push(&library->lists, list) || fail_memory(error)))
        return list;
    destroy_list(list);
    return NULL;
}

struct font *font_list_primary(const struct font_list *list)
{
    return list->fonts.items[0];
}

static bool font_has(const void *font, uint32_t character)
{
    return font_glyph(font, character) != 0;
}

bool font_list_find(struct font_list *list, const uint32_t *cluster, size_t length,
                    struct font **font, struct error *error)
{
    (void)error;
    *font = NULL;
    for (size_t i = 0; i < list->fonts.count && !*font; i++)
        if (cluster_is_covered(cluster, length,
                               (struct character_set){font_has, list->fonts.items[i]}))
            *font = list->fonts.items[i];
    return true;
}
