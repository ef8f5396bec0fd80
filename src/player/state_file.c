#include "player/state_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"

#define MAX_STATE_BYTES (256 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* Room in a path for ".tmp" or ".damaged-N". */
#define MAX_SUFFIX_BYTES 32

/* Opening */

static bool resolve_path(struct state_file *file, const char *path)
{
    char target[PATH_MAX], folder[PATH_MAX];
    if (!path_follow_links(path, target))
        return false;
    const char *name = target + path_folder_length(target, "");
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - target), target);
    if (!realpath(folder, file->folder))
        return false;
    errno = ENAMETOOLONG;
    return snprintf(file->path, PATH_MAX, "%s/%s", file->folder[1] ? file->folder : "", name) <
           PATH_MAX - MAX_SUFFIX_BYTES;
}

/*
 * The lock is on one byte of the folder, which the file's name picks. So it outlasts each rename,
 * needs no file of its own, and works on a read-only disk. A folder takes only read locks, which do
 * not exclude each other, so this then asks whether anybody else has one.
 */
static bool take_lock(const struct state_file *file)
{
    uint64_t hash = 0;
    for (const char *at = strrchr(file->path, '/'); *at; at++)
        hash = hash_add(hash, (unsigned char)*at);
    struct flock own = {.l_type = F_RDLCK, .l_start = (off_t)(hash >> 2), .l_len = 1}, other = own;
    other.l_type = F_WRLCK;
    fcntl(file->lock_fd, F_OFD_SETLK, &own);
    return fcntl(file->lock_fd, F_OFD_GETLK, &other) != 0 || other.l_type == F_UNLCK;
}

bool state_file_open(struct state_file *file, const char *path, struct error *error)
{
    struct stat status;
    *file = (struct state_file){.lock_fd = -1};
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail_input(error, "\"%s\" is not a regular file; name one, such as state.json",
                          path);
    if (!resolve_path(file, path) ||
        (file->lock_fd = open(file->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail_system(error,
                           "cannot keep state in \"%s\": %s; name a file in a folder that you can "
                           "write to",
                           path, strerror(errno));
    if (take_lock(file))
        return true;
    state_file_close(file);
    return fail_system(
        error, "another player keeps its state in \"%s\"; stop it, or use a copy of the file",
        path);
}

void state_file_close(struct state_file *file)
{
    if (file->lock_fd >= 0)
        close(file->lock_fd);
    file->lock_fd = -1;
}

/* Reading */

/* The caller frees it. NULL if memory ran out. */
static char *key_of(const char *name)
{
    char *key = strdup(name);
    for (char *at = key; at && *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    return key;
}

bool state_values_set(json_t *values, const char *name, const char *text)
{
    char *key = key_of(name);
    bool done = key && json_object_set_new(values, key, json_string(text)) == 0;
    free(key);
    return done;
}

bool state_values_get(const json_t *values, const char *name, const char **text)
{
    char *key = key_of(name);
    if (!key)
        return false;
    *text = json_string_value(json_object_get(values, key));
    free(key);
    return true;
}

/* An earlier damaged file is never replaced. */
static bool set_aside(struct state_file *file, char aside[PATH_MAX])
{
    char *end = stpcpy(stpcpy(aside, file->path), ".damaged");
    struct stat status;
    for (int number = 2; lstat(aside, &status) == 0; number++)
        sprintf(end, "-%d", number);
    file->is_damaged = rename(file->path, aside) != 0 && errno != ENOENT;
    return !file->is_damaged;
}

static void handle_damage(struct state_file *file, const char *cause, const struct log *log)
{
    char aside[PATH_MAX];
    bool moved = set_aside(file, aside);
    log_line(log, "the state file is damaged (%s), so no kept value is used; it %s \"%s\"", cause,
             moved ? "is now" : "will become", aside);
}

/* A person who edits the file may write a number with no quotes. */
static bool copy_value(json_t *values, const char *name, const json_t *value)
{
    char number[32] = "";
    if (json_is_number(value))
        json_dumpb(value, number, sizeof number - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return state_values_set(values, name, *number ? number : json_string_value(value));
}

/* Why this is no state file, or NULL if it is one. */
static const char *find_damage(json_t *root)
{
    json_t *variables = json_object_get(root, "variables"), *value;
    const char *name;
    if (json_integer_value(json_object_get(root, "version")) < 1)
        return "it has no \"version\"";
    if (!json_is_object(variables))
        return "it has no \"variables\"";
    json_object_foreach(variables, name, value)
    {
        if (!json_is_string(value) && !json_is_number(value))
            return "a value is neither a text nor a number";
    }
    return NULL;
}

static bool take_values(struct state_file *file, json_t *root, json_t *values,
                        const struct log *log, struct error *error)
{
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (version > STATE_FORMAT_VERSION)
        return fail_input(error,
                          "%s: the state file has format version %lld, and this kmsprite reads up "
                          "to version %d; install a newer kmsprite, or name another file",
                          file->path, (long long)version, STATE_FORMAT_VERSION);
    const char *damage = find_damage(root), *name;
    if (damage) {
        handle_damage(file, damage, log);
        return true;
    }
    json_t *value;
    json_object_foreach(json_object_get(root, "variables"), name, value)
    {
        if (!copy_value(values, name, value))
            return fail_memory(error);
    }
    return true;
}

static bool parse(struct state_file *file, struct bytes text, json_t *values, const struct log *log,
                  struct error *error)
{
    size_t skipped = strncmp((const char *)text.data, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    json_error_t cause;
    errno = 0;
    json_t *root = json_loadb((const char *)text.data + skipped, text.size - skipped, 0, &cause);
    /* Jansson reports some failed allocations as mistakes in the text. */
    if (!root && errno == ENOMEM)
        return fail_memory(error);
    if (!root)
        handle_damage(file, cause.text, log);
    bool done = !root || take_values(file, root, values, log, error);
    json_decref(root);
    return done;
}

json_t *state_file_read(struct state_file *file, const struct log *log, struct error *error)
{
    json_t *values = json_object();
    struct bytes text = {0};
    bool done = values || fail_memory(error);
    if (done && (access(file->path, F_OK) == 0 || errno != ENOENT))
        done = file_read(file->path, MAX_STATE_BYTES, &text, error) &&
               (text.size == 0 || parse(file, text, values, log, error));
    bytes_free(&text);
    if (done)
        return values;
    json_decref(values);
    return NULL;
}

/* Writing. These functions leave the cause of a failure in errno. */

/* Root may run a player on the service's file, which must stay the service's. */
static void copy_permissions(const char *from, int to)
{
    struct stat status;
    if (stat(from, &status) == 0 &&
        (fchown(to, status.st_uid, status.st_gid) == 0 || errno == EPERM))
        fchmod(to, status.st_mode & 0777);
}

static bool sync_and_close(int fd)
{
    bool done = fsync(fd) == 0 || errno == EINVAL; /* some file systems cannot sync a folder */
    int reason = errno;
    close(fd);
    errno = reason;
    return done;
}

static bool write_all(int fd, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        ssize_t written = write(fd, text, left);
        if (written < 0)
            return false;
        text += written;
        left -= written;
    }
    return true;
}

static bool write_temporary(const struct state_file *file, const char *temporary, const char *text)
{
    int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return false;
    copy_permissions(file->path, fd);
    if (write_all(fd, text) && write_all(fd, "\n"))
        return sync_and_close(fd);
    int reason = errno;
    close(fd);
    errno = reason;
    return false;
}

static bool sync_folder(const struct state_file *file)
{
    int fd = open(file->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd >= 0 && sync_and_close(fd);
}

/* The temporary file has one name, so killed players leave at most one behind. */
static bool replace(struct state_file *file, const char *text, struct error *error)
{
    char temporary[PATH_MAX], aside[PATH_MAX];
    stpcpy(stpcpy(temporary, file->path), ".tmp");
    unlink(temporary);
    if ((!file->is_damaged || set_aside(file, aside)) && write_temporary(file, temporary, text) &&
        rename(temporary, file->path) == 0 && sync_folder(file))
        return true;
    error_set(error, FAULT_SYSTEM, "cannot write the state file \"%s\": %s", file->path,
              strerror(errno));
    unlink(temporary);
    return false;
}

bool state_file_write(struct state_file *file, json_t *values, struct error *error)
{
    json_t *root = json_pack("{si sO}", "version", STATE_FORMAT_VERSION, "variables", values);
    char *text = json_dumps(root, JSON_INDENT(2));
    bool done = text ? replace(file, text, error) : fail_memory(error);
    free(text);
    json_decref(root);
    return done;
}
