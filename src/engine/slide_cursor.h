/* A place in the endless sequence of a slideshow's rounds, and the steps from there. */
#pragma once

#include "base/slide_list.h"

struct slide_cursor {
    const struct slide_list *list; /* of its round; with no files before the first slide */
    int64_t round;
    uint32_t position; /* in the round, from 0 */
    bool is_random;
    uint64_t seed;
};

/* NULL if the list has no files. */
const struct slide_file *slide_cursor_file(const struct slide_cursor *cursor);

/*
 * Moves by `steps` slides, which may be below 0. It skips the files that `newest` lacks, and other
 * rounds play that list. False, with no change, if that has no files.
 */
bool slide_cursor_move(struct slide_cursor *cursor, int64_t steps, const struct slide_list *newest);

/* Changes to another list in the same round, at the same file if the list has it. */
void slide_cursor_change_list(struct slide_cursor *cursor, const struct slide_list *list);
