#include "cli/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/monotonic.h"

#define ERASE_LINE "\r\x1b[K"

void progress_init(struct progress *progress)
{
    *progress = (struct progress){.wanted = isatty(STDERR_FILENO),
                                  .next_ns = monotonic_ns() + 300 * NS_PER_MS};
}

void progress_show(struct progress *progress, const char *format, ...)
{
    if (!progress->wanted || monotonic_ns() < progress->next_ns)
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs(ERASE_LINE, stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    progress->shown = true;
    progress->next_ns = monotonic_ns() + 100 * NS_PER_MS;
}

void progress_finish(struct progress *progress)
{
    if (progress->shown)
        fputs(ERASE_LINE, stderr);
    progress->shown = false;
}
