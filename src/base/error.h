/* Errors are returned to the caller as values, and are printed once, at the top level. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The kind of error. The values are the program's exit statuses. */
enum fault {
    FAULT_NONE = 0,
    FAULT_SYSTEM = 1,
    FAULT_INPUT = 2,
};

struct error {
    enum fault fault;
    /*
     * One line of valid UTF-8 with no control characters: where, what went wrong, and what to do.
     */
    char message[1024];
};

void error_set(struct error *error, enum fault fault, const char *format, ...) PRINTF_LIKE(3);

/* Prefixes the message with the formatted location and ": ". */
void error_locate(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* These set the error and evaluate to false, for `return fail_input(error, ...)`. */
#define fail_input(error, ...) failed((error_set(error, FAULT_INPUT, __VA_ARGS__), 0))
#define fail_system(error, ...) failed((error_set(error, FAULT_SYSTEM, __VA_ARGS__), 0))
#define fail_memory(error) fail_system(error, "out of memory")

static inline bool failed(int unused)
{
    (void)unused;
    return false;
}
