/* The provider of [input]: a text that is typed, and then entered. */
#pragma once

#include "engine/provider.h"
#include "engine/world.h"

struct text_input_plan {
    const char *accepted; /* the ASCII characters that it takes, or NULL for any character */
    int length;           /* in characters */
    flicks timeout;       /* in clock time, from the last edit; may be NEVER */
    struct action_list on_enter;
};

extern const struct provider_ops text_input_ops;

/* Call these from an action, or between world_begin_actions() and world_end_actions(). `index` is
 * that of an input among the providers. */

/* Appends what it accepts of a UTF-8 text. If that does not fit, the input is incomplete. */
void text_input_type(struct world *world, uint32_t index, const char *text);

/* Removes the last character. What is left counts as complete. */
void text_input_erase(struct world *world, uint32_t index);

/* Makes it incomplete, because keys were lost on their way. */
void text_input_note_loss(struct world *world, uint32_t index);

/* Runs `on_enter` unless it is empty or incomplete, and clears it. False if memory ran out. */
bool text_input_enter(struct world *world, uint32_t index);
