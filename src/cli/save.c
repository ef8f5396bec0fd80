#include "cli/save.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/monotonic.h"

enum replace_result {
    REPLACE_DONE,
    REPLACE_FAILED,
    REPLACE_IMPOSSIBLE, /* the file must be written in place */
};

static bool fail_to_write(const char *path, struct error *error)
{
    return fail_system(error, "cannot write \"%s\": %s", path, strerror(errno));
}

static FILE *create_beside(const char *target, char temporary[PATH_MAX])
{
    if (snprintf(temporary, PATH_MAX, "%.*s.kmsprite-%d-%" PRId64,
                 (int)path_folder_length(target, ""), target, (int)getpid(),
                 monotonic_ns()) < PATH_MAX)
        return fopen(temporary, "wxe");
    errno = ENAMETOOLONG;
    return NULL;
}

/* errno tells the first failure. */
static bool write_and_close(FILE *stream, struct file_contents contents)
{
    if (contents.write(contents.data, stream))
        return fclose(stream) == 0;
    int reason = errno;
    fclose(stream);
    errno = reason;
    return false;
}

static bool copy_permissions(const struct stat *from, FILE *to)
{
    return fchown(fileno(to), from->st_uid, from->st_gid) == 0 &&
           fchmod(fileno(to), from->st_mode & 07777) == 0;
}

static enum replace_result replace(const char *path, struct file_contents contents)
{
    char target[PATH_MAX], temporary[PATH_MAX];
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if ((exists && (!S_ISREG(old.st_mode) || old.st_nlink > 1 || access(path, W_OK) != 0)) ||
        !path_follow_links(path, target))
        return REPLACE_IMPOSSIBLE;
    FILE *stream = create_beside(target, temporary);
    if (!stream)
        return errno == ENOSPC || errno == EDQUOT ? REPLACE_FAILED : REPLACE_IMPOSSIBLE;

    enum replace_result result = REPLACE_IMPOSSIBLE;
    if (exists && !copy_permissions(&old, stream))
        fclose(stream);
    else if (!write_and_close(stream, contents))
        result = REPLACE_FAILED;
    else if (rename(temporary, target) == 0) /* fails for a file that is a mount point */
        return REPLACE_DONE;
    int reason = errno;
    unlink(temporary);
    errno = reason;
    return result;
}

bool save_check_path(const char *path, struct error *error)
{
    char target[PATH_MAX], temporary[PATH_MAX];
    struct stat status;
    if (stat(path, &status) == 0) {
        errno = EISDIR;
        return (!S_ISDIR(status.st_mode) && access(path, W_OK) == 0) || fail_to_write(path, error);
    }
    FILE *stream = errno == ENOENT && path_follow_links(path, target)
                       ? create_beside(target, temporary)
                       : NULL;
    if (!stream)
        return fail_to_write(path, error);
    fclose(stream);
    unlink(temporary);
    return true;
}

bool save_file(const char *path, struct file_contents contents, struct error *error)
{
    enum replace_result result = replace(path, contents);
    if (result != REPLACE_IMPOSSIBLE)
        return result == REPLACE_DONE || fail_to_write(path, error);
    FILE *stream = fopen(path, "we");
    return (stream && write_and_close(stream, contents)) || errno == EINTR ||
           fail_to_write(path, error);
}

static bool check_stdout(bool written, struct error *error)
{
    return written || errno == EINTR ||
           fail_system(error, "cannot write to standard output: %s", strerror(errno));
}

bool save_to_stdout(struct file_contents contents, struct error *error)
{
    return check_stdout(contents.write(contents.data, stdout) && fflush(stdout) == 0, error);
}

bool flush_stdout(struct error *error)
{
    return check_stdout(fflush(stdout) == 0, error);
}
