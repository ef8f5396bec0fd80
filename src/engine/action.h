/* An action is a change that a key, a timer, a tap or a caller asks for, such as `add 5`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/fixed.h"
#include "base/rendered_text.h"
#include "base/text_buffer.h"

struct action;
struct action_parser;
struct scope;
struct world;

enum action_flags {
    ACTION_REPEATS = 1 << 0,       /* a key that is held runs it again */
    ACTION_REPLIES = 1 << 1,       /* it has a result, so only a caller may give it */
    ACTION_CHANGES_SCENE = 1 << 2, /* its path is a scene file */
    /* Its `parse` may take longer than a frame. It must then be safe beside the playing world. */
    ACTION_PARSES_SLOWLY = 1 << 3,
    /* Its `parse` gets each `{…}` as it was typed. Other types get the values, as single words. */
    ACTION_TAKES_TEXT = 1 << 4,
    ACTION_LOCAL_ONLY = 1 << 5, /* it is refused as a remote action */
};

struct action_type {
    const char *name;
    const char *usage;   /* the operands, such as "[GROUP] N" */
    const char *summary; /* one line for the manual */
    unsigned flags;
    /* Reads the operands into the action. NULL if there are none. */
    bool (*parse)(struct action_parser *parser, struct action *action);
    /* False if memory ran out. NULL for an effect, which the world queues for the player to run. */
    bool (*run)(struct world *world, const struct action *action);
};

/* Sets the operands that hold `{…}` from the present values. A path may point into `buffer`. */
typedef bool action_resolve(struct action *action, const struct scope *scope,
                            struct text_buffer *buffer, struct error *error);

struct action_resolver {
    action_resolve *resolve;
    const char *file; /* where the action stands */
    int line;
    uint32_t index; /* among the plan's resolvers */
};

struct action {
    const struct action_type *type;
    uint32_t target;      /* an index into the plan's layers, or a timer's or tween's order */
    int32_t sound, video; /* for `play`, `stop`, `volume`: a sound's and a layer's index, or -1 */
    int64_t amount;       /* a count, a mode or a time */
    fixed position[2];
    int ease;                                 /* an enum ease */
    struct rendered_text *rendered;           /* or NULL */
    char *path;                               /* or NULL */
    const struct text_template *text;         /* or NULL */
    const struct text_source *source;         /* or NULL */
    const struct text_source *const *sources; /* for each layer, if the target is a `{…}` */
    const struct condition *condition;        /* of its `if`, or NULL */
    const struct action_resolver *resolver;   /* or NULL */
    struct arena arena; /* holds the text and the condition of a caller's action */
};

struct action_list {
    const struct action *items;
    size_t count;
};
