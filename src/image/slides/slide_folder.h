/*
 * The folder of a slideshow. It remembers what it has found out about each file, so that a file is
 * checked once and each problem is logged once. One thread uses it at a time.
 */
#pragma once

#include "base/log.h"
#include "base/slide_list.h"
#include "image/slides/listing.h"
#include "image/slides/slide_picture.h"

/* Set `path`, and leave the rest as zeros. */
struct slide_folder {
    const char *path;       /* as for listing_read() */
    struct listing listing; /* from the last look that could read the folder */
    bool has_reported_format;
};

/*
 * Looks at the folder afresh, and lists the files that are not known to be broken. It fails with
 * FAULT_INPUT and an empty list if there are none. Call slide_list_finish() even on failure.
 */
bool slide_folder_list(struct slide_folder *folder, struct slide_list *list, struct budget *budget,
                       const struct log *log, struct error *error);

/*
 * Decodes a listed file. If that fails, the next list leaves the file out, and unless it has gone
 * the cause is logged. Call frame_set_finish() even on failure.
 */
bool slide_folder_load(struct slide_folder *folder, const char *name,
                       const struct slide_layout *layout, struct slide_picture *picture,
                       struct budget *budget, const struct log *log);

void slide_folder_finish(struct slide_folder *folder);
