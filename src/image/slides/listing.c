#include "image/slides/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/natural_order.h"
#include "base/slide_list.h"

/* The extension decides, so that an unfinished download such as a.jpg.part is left out. */
static enum listed_kind kind_of(const char *name)
{
    static const struct {
        const char *extension;
        enum listed_kind kind;
    } kinds[] = {
        {".jpg", LISTED_PICTURE},
        {".jpeg", LISTED_PICTURE},
        {".jfif", LISTED_PICTURE},
        {".png", LISTED_PICTURE},
        {".apng", LISTED_PICTURE},
        {".gif", LISTED_PICTURE},
        {".webp", LISTED_PICTURE},
        {".bmp", LISTED_PICTURE},
        {".txt", LISTED_CAPTION},
        {".heic", LISTED_UNREAD_PICTURE},
        {".heif", LISTED_UNREAD_PICTURE},
        {".avif", LISTED_UNREAD_PICTURE},
        {".tif", LISTED_UNREAD_PICTURE},
        {".tiff", LISTED_UNREAD_PICTURE},
        {".mp4", LISTED_VIDEO},
        {".m4v", LISTED_VIDEO},
        {".mov", LISTED_VIDEO},
        {".mkv", LISTED_VIDEO},
        {".webm", LISTED_VIDEO},
        {".avi", LISTED_VIDEO},
        {".ts", LISTED_VIDEO},
        {".mts", LISTED_VIDEO},
        {".m2ts", LISTED_VIDEO},
        {".3gp", LISTED_VIDEO},
        {".ogv", LISTED_VIDEO},
    };
    for (size_t i = 0; *name != '.' && i < COUNT_OF(kinds); i++)
        if (path_has_extension(name, kinds[i].extension))
            return kinds[i].kind;
    return LISTED_OTHER;
}

static bool matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

static uint64_t version_of(const struct stat *status)
{
    uint64_t hash = mix_bits(status->st_size);
    hash = hash_add(hash_add(hash, status->st_mtim.tv_sec), status->st_mtim.tv_nsec);
    return hash_add(hash_add(hash, status->st_ctim.tv_sec), status->st_ctim.tv_nsec);
}

static bool fail_to_read(const char *path, struct error *error)
{
    if (errno == ENOMEM)
        return fail_memory(error);
    return fail_input(error, "cannot read the folder \"%s\": %s", path, strerror(errno));
}

static bool read_entries(struct listing *listing, DIR *folder, const char *pattern,
                         struct cancel cancel, struct error *error)
{
    size_t slide_count = 0, unpolled_work = 0;
    for (const struct dirent *entry; errno = 0, entry = readdir(folder);) {
        if (!cancel_poll(cancel, &unpolled_work, CANCEL_POLL_WORK / 64, error))
            return false;
        const char *name = entry->d_name;
        struct listed_file file = {.kind = kind_of(name)};
        struct stat status;
        if (file.kind == LISTED_OTHER || (file.kind != LISTED_CAPTION && !matches(pattern, name)) ||
            fstatat(dirfd(folder), name, &status, 0) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (listed_file_is_slide(&file) && ++slide_count > MAX_SLIDES)
            return fail_input(error, "\"%s\" has over %d pictures; move some to another folder",
                              listing->folder, MAX_SLIDES);
        file.name = arena_strndup(&listing->arena, name, strlen(name));
        file.version = version_of(&status);
        if (!file.name || !array_push(&listing->files, file))
            return fail_memory(error);
    }
    return errno == 0 || fail_to_read(listing->folder, error);
}

static int compare_files(const void *a, const void *b)
{
    return natural_compare(((const struct listed_file *)a)->name,
                           ((const struct listed_file *)b)->name);
}

/* Returns the pattern. A folder that exists is taken as it is written. */
static const char *split_path(const char *path, char folder[PATH_MAX])
{
    const char *slash = strrchr(path, '/'), *last = slash ? slash + 1 : path;
    struct stat status;
    if (stat(path, &status) == 0 ? S_ISDIR(status.st_mode) : !strpbrk(last, "*?[")) {
        snprintf(folder, PATH_MAX, "%s%s", path, *last ? "/" : "");
        return "*";
    }
    snprintf(folder, PATH_MAX, "%.*s", (int)(last - path), path);
    return last;
}

bool listing_read(struct listing *listing, const char *path, struct cancel cancel,
                  struct error *error)
{
    *listing = (struct listing){0};
    char name[PATH_MAX];
    const char *pattern = split_path(path, name);
    listing->folder = arena_strndup(&listing->arena, name, strlen(name));
    if (!listing->folder)
        return fail_memory(error);
    DIR *folder = opendir(*name ? name : ".");
    if (!folder)
        return fail_to_read(name, error);
    bool done = read_entries(listing, folder, pattern, cancel, error);
    closedir(folder);
    if (done && listing->files.count > 0)
        qsort(listing->files.items, listing->files.count, sizeof(struct listed_file),
              compare_files);
    return done;
}

void listing_finish(struct listing *listing)
{
    free(listing->files.items);
    arena_finish(&listing->arena);
    *listing = (struct listing){0};
}

struct listed_file *listing_find(const struct listing *listing, const char *name)
{
    const struct listed_file wanted = {.name = name};
    return listing->files.count == 0 ? NULL
                                     : bsearch(&wanted, listing->files.items, listing->files.count,
                                               sizeof wanted, compare_files);
}
