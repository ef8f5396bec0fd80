/* kmsprite new: copies a shipped scene into a folder, as a starting point. */
#include "cli/new.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/save.h"

/* A checkout's program is at most this many folders below its root, as in build/asan. */
#define MAX_LEVELS_UP 2

const struct scene_kind scene_kinds[] = {
    {"menu", "A menu board, with prices from a spreadsheet"},
    {"queue", "A queue display, run from a keypad"},
    {"departures", "A departures board, fed by a JSON file"},
    {"photos", "A photo frame, with captions"},
    {"quiz", "A touch quiz in two languages"},
    {"video", "A video loop, with a button that starts a film"},
    {0},
};

static const struct scene_kind *find_kind(const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (const struct scene_kind *kind = scene_kinds; kind->name; kind++) {
        if (strcasecmp(kind->name, name) == 0)
            return kind;
        suggestion_offer(&suggestion, kind->name);
    }
    if (*name)
        error_set(error, FAULT_INPUT, "\"%.60s\" is no kind of scene; %s", name,
                  suggestion_advice(&suggestion, "there are %s", suggestion.offered));
    else
        error_set(error, FAULT_INPUT, "new needs a kind and a folder; the kinds are %s",
                  suggestion.offered);
    return NULL;
}

static bool join(const char *folder, const char *name, char path[PATH_MAX], struct error *error)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ||
           fail_input(error, "the path is too long");
}

/* The scenes are found from the program's own place, so that an installation can be moved. */
static bool find_source(const struct scene_kind *kind, char source[PATH_MAX], struct error *error)
{
    static const char *const places[] = {"share/kmsprite/scenes", "assets/scenes"};
    char program[PATH_MAX];
    char *folder = realpath("/proc/self/exe", program) ? dirname(program) : NULL;
    for (int level = 0; folder && level < MAX_LEVELS_UP; level++) {
        folder = dirname(folder);
        for (size_t i = 0; i < COUNT_OF(places); i++)
            if (snprintf(source, PATH_MAX, "%s/%s/%s", folder, places[i], kind->name) < PATH_MAX &&
                access(source, F_OK) == 0)
                return true;
    }
    return fail_system(error,
                       "the shipped scenes are not in ../%s beside this program; install them, or "
                       "copy %s/%s from the sources",
                       places[0], places[1], kind->name);
}

static int is_content(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Makes the folder, or accepts one that is empty. */
static bool make_folder(const char *path, struct error *error)
{
    if (mkdir(path, 0777) == 0)
        return true;
    DIR *folder = errno == EEXIST ? opendir(path) : NULL;
    if (!folder)
        return fail_input(error, "cannot make the folder \"%s\": %s", path, strerror(errno));
    const struct dirent *entry = readdir(folder);
    while (entry && !is_content(entry))
        entry = readdir(folder);
    bool is_empty = !entry;
    closedir(folder);
    return is_empty || fail_input(error, "\"%s\" already holds files; name a new folder", path);
}

static bool write_bytes(const void *data, FILE *stream)
{
    const struct bytes *bytes = data;
    return fwrite(bytes->data, 1, bytes->size, stream) == bytes->size;
}

static bool copy_file(const char *from, const char *to, struct error *error)
{
    struct bytes bytes;
    if (!file_read(from, INT32_MAX, &bytes, error))
        return false;
    bool done = save_file(to, (struct file_contents){write_bytes, &bytes}, error);
    bytes_free(&bytes);
    return done;
}

static bool copy_tree(const char *from, const char *to, struct error *error)
{
    struct dirent **entries;
    int count = scandir(from, &entries, is_content, alphasort);
    if (count < 0)
        return copy_file(from, to, error);
    bool done = make_folder(to, error);
    for (int i = 0; i < count; i++) {
        char source[PATH_MAX], target[PATH_MAX];
        done = done && join(from, entries[i]->d_name, source, error) &&
               join(to, entries[i]->d_name, target, error) && copy_tree(source, target, error);
        free(entries[i]);
    }
    free(entries);
    return done;
}

bool command_new(const struct options *options, struct error *error)
{
    const string_array *words = &options->operands;
    const struct scene_kind *kind = find_kind(words->count > 0 ? words->items[0] : "", error);
    if (!kind)
        return false;
    if (words->count < 2)
        return fail_input(error, "new needs a folder too, as in `kmsprite new %s my-%s`",
                          kind->name, kind->name);
    char source[PATH_MAX];
    if (!find_source(kind, source, error) || !copy_tree(source, words->items[1], error))
        return false;
    printf("%s.\nEdit scene.ini in \"%s\", and give that folder to kmsprite to play it.\n",
           kind->summary, words->items[1]);
    return true;
}
