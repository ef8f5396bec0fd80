#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/unicode.h"

/* A cancel is noticed between two reads of this size, which take 25 ms at 10 MB/s. */
#define READ_CHUNK_BYTES (256 * 1024)
#define MAX_LINKS 40 /* the kernel's limit for one path */

struct read_request {
    const char *path;
    uint64_t max_bytes;
    bool whole; /* a longer file is an error */
    struct cancel cancel;
};

typedef bool names_match(const char *first, const char *second);

/* Appends a file name to `real`: `name` if that exists there, or else one that matches it. */
static bool append_matching(char real[PATH_MAX], const char *name, names_match *match)
{
    char *end = real + strlen(real);
    int room = (int)(real + PATH_MAX - end);
    if (snprintf(end, room, "%s", name) < room && access(real, F_OK) == 0)
        return true;
    *end = '\0';
    DIR *folder = opendir(*real ? real : ".");
    if (!folder)
        return false;
    const struct dirent *entry = readdir(folder);
    while (entry && !match(entry->d_name, name))
        entry = readdir(folder);
    bool found = entry && snprintf(end, room, "%s", entry->d_name) < room;
    closedir(folder);
    return found;
}

static bool find_matching(const char *path, names_match *match, char real[PATH_MAX])
{
    *real = '\0';
    for (char name[PATH_MAX]; *path;) {
        size_t slashes = strspn(path, "/"), length = strcspn(path + slashes, "/");
        if (strlen(real) + slashes >= PATH_MAX || length >= PATH_MAX)
            return false;
        strncat(real, path, slashes);
        snprintf(name, sizeof name, "%.*s", (int)length, path + slashes);
        if (length > 0 && !append_matching(real, name, match))
            return false;
        path += slashes + length;
    }
    return true;
}

static bool match_case_and_accents(const char *first, const char *second)
{
    return strcasecmp(first, second) == 0 || names_are_equivalent_in_any_case(first, second);
}

bool path_find_any_case(const char *path, char real[PATH_MAX])
{
    return find_matching(path, match_case_and_accents, real);
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

void path_match_accents(char path[PATH_MAX])
{
    char real[PATH_MAX];
    if (!is_ascii(path) && find_matching(path, names_are_equivalent, real))
        snprintf(path, PATH_MAX, "%s", real);
}

static bool fail_to_open(const char *path, int reason, struct error *error)
{
    char real[PATH_MAX];
    if (reason == ENOENT && find_matching(path, names_are_equivalent, real) &&
        strcmp(path, real) != 0)
        return fail_input(error,
                          "there is no file \"%s\", only one that looks the same but has its "
                          "accents stored another way, as by a Mac; complete the name with the "
                          "Tab key, or rename the file",
                          path);
    if (reason == ENOENT && path_find_any_case(path, real) && strcmp(path, real) != 0)
        return fail_input(error, "there is no file \"%s\"; letter case counts, so write \"%s\"",
                          path, real);
    if (reason == ENOENT)
        return fail_input(error, "there is no file \"%s\"; check its name and its folder", path);
    if (reason == EMFILE || reason == ENFILE || reason == ENOMEM || reason == EIO)
        return fail_system(error, "cannot read \"%s\": %s", path, strerror(reason));
    return fail_input(error, "cannot read \"%s\": %s", path, strerror(reason));
}

/* Reads until `data` has `wanted` bytes or the file ends, and sets *size to the number read. */
static bool read_chunks(int fd, const struct read_request *request, uint8_t *data, size_t wanted,
                        size_t *size, struct error *error)
{
    *size = 0;
    for (ssize_t got = 1; got > 0 && *size < wanted; *size += got) {
        if (*size > 0 && !cancel_check(request->cancel, error))
            return false;
        do
            got = read(fd, data + *size, min64(wanted - *size, READ_CHUNK_BYTES));
        while (got < 0 && errno == EINTR);
        if (got < 0)
            return fail_to_open(request->path, errno, error);
    }
    return true;
}

static int open_regular(const char *path, struct stat *status, struct error *error)
{
    /* Without O_NONBLOCK a named pipe would wait for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0 || fstat(fd, status) != 0)
        fail_to_open(path, errno, error);
    else if (!S_ISREG(status->st_mode))
        fail_input(error, "\"%s\" is %s; name a file", path,
                   S_ISDIR(status->st_mode) ? "a folder" : "a device or a pipe");
    else
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

int file_open(const char *path, struct error *error)
{
    struct stat status;
    return open_regular(path, &status, error);
}

static bool read_open(int fd, off_t file_bytes, const struct read_request *request,
                      struct bytes *contents, struct error *error)
{
    const char *path = request->path;
    uint64_t max_bytes = min64(request->max_bytes, PTRDIFF_MAX - 1);
    if (request->whole && (uint64_t)file_bytes > max_bytes)
        return fail_input(error, "\"%s\" has %jd bytes, over the limit of %" PRIu64, path,
                          (intmax_t)file_bytes, max_bytes);

    size_t wanted = min64(file_bytes, max_bytes), size;
    uint8_t *data = malloc(wanted + 1);
    if (!data)
        return fail_memory(error);
    if (!read_chunks(fd, request, data, wanted, &size, error)) {
        free(data);
        return false;
    }
    data[size] = '\0';
    *contents = (struct bytes){data, size};
    return true;
}

static bool read_path(struct read_request request, struct bytes *contents, struct error *error)
{
    *contents = (struct bytes){0};
    struct stat status;
    int fd = open_regular(request.path, &status, error);
    if (fd < 0)
        return false;
    bool done = read_open(fd, status.st_size, &request, contents, error);
    close(fd);
    return done;
}

bool file_read_start(const char *path, size_t max_bytes, struct bytes *contents,
                     struct error *error)
{
    return read_path((struct read_request){path, max_bytes, .whole = false}, contents, error);
}

bool file_read(const char *path, uint64_t max_bytes, struct bytes *contents, struct error *error)
{
    return file_read_cancellable(path, max_bytes, (struct cancel){0}, contents, error);
}

bool file_read_cancellable(const char *path, uint64_t max_bytes, struct cancel cancel,
                           struct bytes *contents, struct error *error)
{
    return read_path((struct read_request){path, min64(max_bytes, INT64_MAX), true, cancel},
                     contents, error);
}

void bytes_free(struct bytes *bytes)
{
    free((void *)bytes->data);
    *bytes = (struct bytes){0};
}

size_t path_folder_length(const char *relative_to, const char *name)
{
    const char *slash =
        relative_to && name[0] != '/' && name[0] != '\\' ? strrchr(relative_to, '/') : NULL;
    return slash ? slash + 1 - relative_to : 0;
}

bool path_resolve(const char *relative_to, const char *name, char path[PATH_MAX],
                  struct error *error)
{
    if (name[0] && name[1] == ':' && (name[2] == '\\' || name[2] == '/'))
        return fail_input(error,
                          "\"%s\" is on a Windows drive; put the file in the scene's "
                          "folder, and give its path from there",
                          name);
    int folder_length = (int)path_folder_length(relative_to, name);
    if (snprintf(path, PATH_MAX, "%.*s%s", folder_length, folder_length ? relative_to : "", name) >=
        PATH_MAX)
        return fail_input(error, "the path \"%.40s...\" is too long", name);
    for (char *at = path + folder_length; (at = strchr(at, '\\'));)
        *at = '/';
    path_match_accents(path);
    return true;
}

bool paths_are_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Replaces `path` by its parent. For a symbolic link, that is the parent of its target. */
static bool go_to_parent(char path[PATH_MAX])
{
    char real[PATH_MAX];
    struct stat status;
    if (lstat(path, &status) != 0 || (S_ISLNK(status.st_mode) && !realpath(path, real)))
        return false;
    if (S_ISLNK(status.st_mode))
        memcpy(path, real, sizeof real);
    char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (strcmp(name, "..") == 0)
        return false;
    *(slash && slash > path ? slash : name) = '\0';
    return true;
}

void path_normalize(const char *path, char normal[PATH_MAX])
{
    snprintf(normal, PATH_MAX, "%s", *path == '/' ? "/" : "");
    for (int length; *(path += strspn(path, "/")); path += length) {
        length = (int)strcspn(path, "/");
        bool dots = strncmp(path, "..", length) == 0;
        if (dots && (length == 1 || go_to_parent(normal)))
            continue;
        size_t used = strlen(normal);
        snprintf(normal + used, PATH_MAX - used, "%s%.*s",
                 used && normal[used - 1] != '/' ? "/" : "", length, path);
    }
    if (!*normal)
        snprintf(normal, PATH_MAX, ".");
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool path_follow_links(const char *path, char target[PATH_MAX])
{
    struct stat proc, status;
    bool has_proc = lstat("/proc/self", &proc) == 0;
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return false;
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        int kept = *link == '/' ? 0 : (int)path_folder_length(target, "");
        if (lstat(target, &status) != 0 || (has_proc && status.st_dev == proc.st_dev) ||
            kept + length >= PATH_MAX)
            return false;
        *(char *)mempcpy(target + kept, link, length) = '\0';
    }
    return false;
}
