#include "text/font_list.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/hash.h"
#include "text/font_finder.h"
#include "text/font_store.h"

#define REMEMBERED_FALLBACKS 1024

/* The installed font that a cluster was given, or NULL if none has it. */
struct fallback {
    uint64_t cluster_hash;
    struct font *font;
};

struct font_list {
    struct font_library *library;
    struct font_request request; /* its strings are in the library's arena */
    ARRAY(struct font *) fonts;  /* the last is the built-in font */
    bool has_collection;
    struct fallback *fallbacks; /* REMEMBERED_FALLBACKS by hash, or NULL until one is needed */
};

struct font_library {
    struct font_store store;
    struct font_finder *finder; /* NULL until an installed font is needed */
    ARRAY(struct font_list *) lists;
    ARRAY(struct installed_font) installed;
    struct arena arena;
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
    free(list->fallbacks);
    free(list);
}

void font_library_destroy(struct font_library *library)
{
    if (!library)
        return;
    for (size_t i = 0; i < library->lists.count; i++)
        destroy_list(library->lists.items[i]);
    free(library->lists.items);
    free(library->installed.items);
    font_finder_destroy(library->finder);
    font_store_finish(&library->store);
    arena_finish(&library->arena);
    free(library);
}

const struct installed_font *font_library_installed(const struct font_library *library,
                                                    size_t index)
{
    return library && index < library->installed.count ? &library->installed.items[index] : NULL;
}

size_t font_library_cache_bytes(const struct font_library *library)
{
    return library->store.context.cache.bytes;
}

static bool start_finder(struct font_library *library, struct error *error)
{
    if (!library->finder)
        library->finder = font_finder_create(error);
    return library->finder;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static struct font *open_file(const struct font_list *list, const char *path, int face,
                              struct error *error)
{
    struct font_variant variant = {face, list->request.weight, list->request.italic};
    return font_store_open(&list->library->store, path, variant, error);
}

static struct font *open_match(const struct font_list *list, const struct font_match *match,
                               struct error *error)
{
    struct font_library *library = list->library;
    struct font_variant variant = {match->face, installed_weight(&list->request),
                                   list->request.italic};
    struct font *font = font_store_open(&library->store, match->font.path, variant, error);
    for (size_t i = 0; font && i < library->installed.count; i++) {
        const struct installed_font *known = &library->installed.items[i];
        if (same_text(known->path, match->font.path) &&
            same_text(known->family, match->font.family) &&
            same_text(known->style, match->font.style))
            return font;
    }
    return font && (array_push(&library->installed, match->font) || fail_memory(error)) ? font
                                                                                        : NULL;
}

/* `font` is NULL if it failed to open. */
static bool add_font(struct font_list *list, struct font *font, struct error *error)
{
    return font && (array_push(&list->fonts, font) || fail_memory(error));
}

static bool add_file(struct font_list *list, const char *path, struct error *error)
{
    struct font *font = open_file(list, path, 0, error);
    if (font && font->face->num_faces > 1) {
        list->has_collection = true;
        font = open_file(list, path, list->request.face, error);
    }
    return add_font(list, font, error);
}

static bool add_family(struct font_list *list, const char *family, struct error *error)
{
    struct font_match match;
    return start_finder(list->library, error) &&
           font_finder_family(list->library->finder, family, &list->request, &match, error) &&
           add_font(list, open_match(list, &match, error), error);
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

static bool looks_like_file(const char *name)
{
    static const char *const extensions[] = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (path_has_extension(name, extensions[i]))
            return true;
    return strpbrk(name, "/\\");
}

static bool add_name(struct font_list *list, const char *name, struct error *error)
{
    char path[PATH_MAX];
    if (!path_resolve(list->request.relative_to, name, path, error))
        return false;
    return is_file(path) || looks_like_file(name) ? add_file(list, path, error)
                                                  : add_family(list, name, error);
}

/* Removes the blanks around a name, and the quotes that CSS puts there. */
static char *trim(char *name)
{
    static const char padding[] = " \t\"'";
    name += strspn(name, padding);
    for (size_t length = strlen(name); length > 0 && strchr(padding, name[length - 1]);)
        name[--length] = '\0';
    return name;
}

static bool add_names(struct font_list *list, struct error *error)
{
    const char *names = list->request.names;
    char path[PATH_MAX];
    if (!path_resolve(list->request.relative_to, names, path, error))
        return false;
    if (is_file(path))
        return add_file(list, path, error);
    char *copy = strdup(names), *rest = copy;
    bool done = copy || fail_memory(error);
    while (done && rest) {
        const char *name = trim(strsep(&rest, ","));
        done = !*name || add_name(list, name, error);
    }
    free(copy);
    return done && (list->fonts.count > 0 ||
                    fail_input(error, "\"%s\" names no font; name a file or a family", names));
}

/* A face other than 0 needs a collection. Opening it in the first font gives the message. */
static bool check_face(const struct font_list *list, struct error *error)
{
    return list->request.face == 0 || list->has_collection ||
           (looks_like_file(list->request.names)
                ? open_file(list, list->fonts.items[0]->path, list->request.face, error) != NULL
                : fail_input(error, "font-face needs font = a collection, such as a TTC file; "
                                    "a family is chosen by its name alone"));
}

static bool keep_text(struct font_library *library, const char **text)
{
    return !*text || (*text = arena_strndup(&library->arena, *text, strlen(*text)));
}

static bool fill_list(struct font_list *list, struct error *error)
{
    struct font_request *request = &list->request;
    if (!keep_text(list->library, &request->names) ||
        !keep_text(list->library, &request->relative_to) ||
        !keep_text(list->library, &request->lang))
        return fail_memory(error);
    return (!request->names || (add_names(list, error) && check_face(list, error))) &&
           add_font(list, open_file(list, NULL, 0, error), error) &&
           (array_push(&list->library->lists, list) || fail_memory(error));
}

static bool same_request(const struct font_request *a, const struct font_request *b)
{
    return a->weight == b->weight && a->italic == b->italic && a->face == b->face &&
           same_text(a->names, b->names) && same_text(a->relative_to, b->relative_to) &&
           same_text(a->lang, b->lang);
}

struct font_list *font_list_open(struct font_library *library, const struct font_request *request,
                                 struct error *error)
{
    for (size_t i = 0; i < library->lists.count; i++)
        if (same_request(&library->lists.items[i]->request, request))
            return library->lists.items[i];
    struct font_list *list = malloc(sizeof *list);
    if (list)
        *list = (struct font_list){.library = library, .request = *request};
    if (list ? fill_list(list, error) : fail_memory(error))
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
    return font_can_draw(font, character);
}

/* The first font that has the cluster. One that gives the presentation asked for comes before. */
static struct font *find_listed(const struct font_list *list, const uint32_t *cluster,
                                size_t length)
{
    enum presentation presentation = cluster_presentation(cluster, length);
    struct font *first = NULL;
    for (size_t i = 0; i < list->fonts.count; i++) {
        struct font *font = list->fonts.items[i];
        if (!cluster_is_covered(cluster, length, (struct character_set){font_has, font}))
            continue;
        if (presentation == PRESENTATION_ANY ||
            font_has_color(font) == (presentation == PRESENTATION_EMOJI))
            return font;
        first = first ? first : font;
    }
    return first;
}

static bool find_installed(struct font_list *list, const uint32_t *cluster, size_t length,
                           struct font **font, struct error *error)
{
    if (!list->fallbacks)
        list->fallbacks = calloc(REMEMBERED_FALLBACKS, sizeof *list->fallbacks);
    if (!list->fallbacks)
        return fail_memory(error);
    uint64_t hash = UINT64_MAX;
    for (size_t i = 0; i < length; i++)
        hash = hash_add(hash, cluster[i]);
    struct fallback *fallback = &list->fallbacks[hash % REMEMBERED_FALLBACKS];
    if (fallback->cluster_hash != hash) {
        struct font_match match;
        if (!start_finder(list->library, error) ||
            !font_finder_cluster(list->library->finder, cluster, length, &list->request, &match,
                                 error))
            return false;
        struct font *found = match.font.path ? open_match(list, &match, error) : NULL;
        if (match.font.path && !found)
            return false;
        if (found && !cluster_is_covered(cluster, length, (struct character_set){font_has, found}))
            found = NULL;
        *fallback = (struct fallback){hash, found};
    }
    *font = fallback->font;
    return true;
}

bool font_list_find(struct font_list *list, const uint32_t *cluster, size_t length,
                    struct font **font, struct error *error)
{
    *font = find_listed(list, cluster, length);
    return *font || find_installed(list, cluster, length, font, error);
}
