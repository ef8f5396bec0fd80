/* Turns the scenes on screen, as they are now, into the content of a frame or a screenshot. */
#pragma once

#include "player/keymap.h"
#include "player/setup.h"
#include "player/switcher.h"

/* The owner sets the pointers, which are borrowed. The rest starts as zeros. */
struct frame_builder {
    const struct player_setup *setup;
    struct output *output;
    struct switcher *switcher;
    struct keymap *keymap;
    struct stop *stop;
    struct draw_list lists[MAX_SCENES]; /* for playback_stack_draw() */
};

void frame_builder_finish(struct frame_builder *builder);

/*
 * For the frame that has begun. It waits only briefly for its texts. The content is valid until the
 * next frame or screenshot.
 */
bool frame_builder_describe(struct frame_builder *builder, struct frame_content *content,
                            struct error *error);

/* It waits until its texts are drawn. */
bool frame_builder_take_screenshot(struct frame_builder *builder, struct screenshot *screenshot,
                                   struct error *error);
