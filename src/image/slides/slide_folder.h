/*
 * The folder of a slideshow. It remembers what it has found out about each file, so that a file is
 * checked once and each problem is logged once. One thread uses it at a time.
 */
#pragma once

#include "base/log.h"
#include "base/slide_list.h"
#include "image/slides/listing.h"
#include "image/slides/slide_picture.h"

/* How the folder learns about videos. It does not read them itself. */
struct video_prober {
    bool (*is_installed)(struct error *error);
    /* Fails if the file has no video. */
    bool (*probe)(const char *path, struct media_info *info, struct cancel cancel,
                  struct error *error);
};

/* Set `path` and `prober`, and leave the rest as zeros. */
struct slide_folder {
    const char *path; /* as for listing_read() */
    struct video_prober prober;
    struct listing listing; /* from the last look that could read the folder */
    bool has_reported_format, has_reported_prober;
};

/*
 * Looks at the folder afresh, and lists the files that are not known to be broken. It fails with
 * FAULT_INPUT and an empty list if there are none. Call slide_list_finish() even on failure.
 */
bool slide_folder_list(struct slide_folder *folder, struct slide_list *list, struct budget *budget,
                       const struct log *log, struct error *error);

/* Finds a listed file, and gives its path. NULL if it is no longer listed. */
struct listed_file *slide_folder_find(const struct slide_folder *folder, const char *name,
                                      char path[PATH_MAX]);

/* Has the next list leave the file out, and logs the cause unless the file has gone. */
void slide_folder_note_failure(struct listed_file *file, const char *path,
                               const struct budget *budget, const struct log *log,
                               const struct error *error);

/*
 * Decodes a listed picture. If that fails, the next list leaves the file out, and unless it has
 * gone the cause is logged. Call frame_set_finish() even on failure.
 */
bool slide_folder_load(struct slide_folder *folder, const char *name,
                       const struct slide_layout *layout, struct slide_picture *picture,
                       struct budget *budget, const struct log *log);

void slide_folder_finish(struct slide_folder *folder);
