/* Warnings and notes that are not errors. The owner of a log decides where they go. */
#pragma once

#include "base/error.h"

struct log {
    /* Receives one line of valid UTF-8 with no newline. May be NULL. */
    void (*write)(void *context, const char *line);
    void *context;
};

void log_line(const struct log *log, const char *format, ...) PRINTF_LIKE(2);
