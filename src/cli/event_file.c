#include "cli/event_file.h"

#include <errno.h>
#include <string.h>

static bool fail_to_write(const struct event_file *file, int reason, struct error *error)
{
    return fail_system(error, "cannot write the events to \"%s\": %s", file->path,
                       strerror(reason));
}

static void write_line(void *context, const char *line)
{
    struct event_file *file = context;
    if (!file->failure && (fprintf(file->stream, "%s\n", line) < 0 || fflush(file->stream) != 0))
        file->failure = errno;
}

bool event_file_open(struct event_file *file, const char *path, struct log *lines,
                     struct error *error)
{
    if (!path)
        return true;
    *file = (struct event_file){.path = path};
    file->stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
    *lines = (struct log){write_line, file};
    return file->stream || fail_to_write(file, errno, error);
}

/* A write that gave up after a stop signal is no failure. */
bool event_file_close(struct event_file *file, struct error *error)
{
    if (file->stream && file->stream != stdout && fclose(file->stream) != 0 && !file->failure)
        file->failure = errno;
    return !file->failure || file->failure == EINTR || fail_to_write(file, file->failure, error);
}
