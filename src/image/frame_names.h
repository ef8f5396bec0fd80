/* The names of a sheet's frames, many of which end in a number: run7, run_07.png, run/7. */
#pragma once

#include "base/array.h"
#include "image/budget.h"

/* One name for each frame, or none if the file is not a sheet. All zeros is an empty list. */
struct frame_names {
    ARRAY(char *) list;
};

/* A name that is split at its number. */
struct numbered_name {
    size_t stem_length; /* of "run" in "run_07.png" */
    uint64_t number;
};

bool frame_names_add(struct frame_names *names, const char *name, struct budget *budget,
                     struct error *error);
void frame_names_finish(struct frame_names *names);

/* Returns false if the name does not end in a number, or has nothing before it. */
bool frame_name_split(const char *name, struct numbered_name *split);

/*
 * Counts the frames that are called `stem` and a number and, unless `frames` is NULL, writes their
 * indices there in numeric order. Letter case is ignored if no frame matches exactly.
 */
size_t frame_names_select(const struct frame_names *names, const char *stem, uint32_t *frames);

/* Whether both frames have one stem, and the second has the lower number. */
bool frame_names_descend(const struct frame_names *names, uint32_t first, uint32_t second);
