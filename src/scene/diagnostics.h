/* Everything that is wrong with a scene, so that it can be told at once. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* Beyond this many they are only counted. */
#define MAX_DIAGNOSTICS 1000

struct diagnostic {
    int line; /* 0 for the file as a whole */
    char *message;
};

/* All zeros is a clean slate. */
struct diagnostics {
    ARRAY(struct diagnostic) listed; /* by line */
    size_t count;                    /* listed or not */
    enum fault fault;                /* FAULT_SYSTEM if any one is that */
};

/* `file` may be NULL if the message has its place already. */
void diagnostics_add(struct diagnostics *diagnostics, const char *file, int line,
                     struct error error);

/* The first one, and how many more there are. */
struct error diagnostics_summary(const struct diagnostics *diagnostics);

void diagnostics_finish(struct diagnostics *diagnostics);
