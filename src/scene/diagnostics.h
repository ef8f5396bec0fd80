/* The errors and warnings of one file, collected so that all can be printed at once. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "scene/source_files.h"

/* Of errors, and of warnings. Further errors are only counted, and further warnings are dropped. */
#define MAX_DIAGNOSTICS 1000

struct diagnostic {
    int line; /* 0 for the file as a whole */
    char *message;
};

typedef ARRAY(struct diagnostic) diagnostic_list; /* sorted by line */

/* All zeros is empty. */
struct diagnostics {
    diagnostic_list listed; /* the errors */
    size_t count;           /* of errors, listed or not */
    size_t repeats;         /* of those, how many are the same as a listed one */
    enum fault fault;       /* FAULT_SYSTEM if any error is that */
    diagnostic_list warnings;
    const source_files *sources; /* if not NULL, it gives the file and the number of each line */
};

/*
 * Adds an error. `file` may be NULL if the message already names its place. The same message for
 * the same line is listed once, as a style's line is read for each section that uses it.
 */
void diagnostics_add(struct diagnostics *diagnostics, const char *file, int line,
                     struct error error);

/* Adds a warning, which does not make the load fail. */
void diagnostics_warn(struct diagnostics *diagnostics, const char *file, int line,
                      const char *message);

/* Adds a note to the warnings. It points out a key that the user may want, and not a mistake. */
void diagnostics_note(struct diagnostics *diagnostics, const char *file, int line,
                      const char *message);

/* The first error, with the number of further ones. */
struct error diagnostics_summary(const struct diagnostics *diagnostics);

void diagnostics_finish(struct diagnostics *diagnostics);
