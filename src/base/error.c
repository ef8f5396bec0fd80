#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

void error_set(struct error *error, enum fault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_line(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->fault = fault;
}

void error_locate(struct error *error, const char *format, ...)
{
    const struct error cause = *error;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    text_format_line(place, sizeof place, format, arguments);
    va_end(arguments);
    error_set(error, cause.fault, "%s: %s", place, cause.message);
}
