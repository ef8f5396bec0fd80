/* The file of a [data] section, and the content that its scene holds. */
#pragma once

#include "data/data_tree.h"
#include "engine/data_provider.h"

struct data_source {
    struct data_plan plan;
    const char *path;
    int header;             /* the row of a CSV file that names the columns, from 1; 0 to find it */
    size_t provider;        /* an index into the plan's providers */
    struct data_tree *tree; /* counted in the scene's budget; NULL until the file has been good */
    uint64_t file_hash;     /* of the bytes that were read when the scene loaded */
    struct data_source *next;
};
