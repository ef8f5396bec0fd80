/* The key `frames`, which chooses what a sprite plays from an image's frames. */
#pragma once

#include "scene/parser.h"

/*
 * Whether the value needs more than the frames of this sheet, which is part of a multi-pack. `text`
 * is NULL if the key is not given, here and below.
 */
bool frames_need_whole_pack(const struct frame_set *frame_set, const char *text);

/* The keys that choose an animation from an image's frames. */
struct anim_choice {
    const char *frames;      /* as written, or NULL */
    struct ratio frame_time; /* 0 if not given */
    int direction;           /* -1 if not given */
    int loop;
};

/* Makes that animation, in the arena. `image` is the image's name, for errors. */
bool frames_animate(const struct frame_set *frame_set, const char *image,
                    const struct anim_choice *choice, struct arena *arena, struct budget *budget,
                    struct animation *animation, struct error *error);

/* All the frames, with the times and the play count that the file gives. */
struct animation frames_as_in_file(const struct frame_set *frame_set);

/* Points out numbered frames that a range, or no value, plays out of numeric order. */
void frames_note_order(struct scene_parser *parser, const struct section *section,
                       const struct frame_set *frame_set, const char *text);
