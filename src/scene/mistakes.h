/* Everything that is wrong with a scene, so that it can be told at once. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* Beyond this many they are only counted. */
#define MAX_MISTAKES 1000

struct mistake {
    int line; /* 0 for the file as a whole */
    char *message;
};

/* All zeros is a clean slate. */
struct mistakes {
    ARRAY(struct mistake) listed; /* by line */
    size_t count;                 /* listed or not */
    enum fault fault;             /* FAULT_SYSTEM if any one is that */
};

/* `file` may be NULL if the message has its place already. */
void mistakes_add(struct mistakes *mistakes, const char *file, int line, struct error error);

/* The first one, and how many more there are. */
struct error mistakes_summary(const struct mistakes *mistakes);

void mistakes_finish(struct mistakes *mistakes);
