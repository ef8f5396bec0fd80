#include "base/log.h"

#include <stdarg.h>

#include "base/text.h"

void log_line(const struct log *log, const char *format, ...)
{
    if (!log->write)
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    text_format_line(line, sizeof line, format, arguments);
    va_end(arguments);
    log->write(log->context, line);
}
