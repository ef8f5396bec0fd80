/* Reads the operands of an action. A function here that returns false or NULL has set the error. */
#pragma once

#include "scene/scene.h"

enum action_source {
    FROM_SCENE,
    FROM_CALLER,  /* `kmsprite ctl`, --do or the library */
    FROM_VALUES,  /* a scene's action as it runs, with values in place of its `{…}` */
    FROM_SAMPLES, /* the same at load, with sample values, to check the other operands */
};

struct action_parser {
    struct scene *scene;
    enum action_source source;
    const struct action_type *type;
    char *rest; /* the text that has not been read; reading overwrites it */
    struct error *error;
};

/* The next word without its quotes. Empty at the end of the text. */
const char *action_take_word(struct action_parser *parser);

/* All the remaining text as one file name, which may hold spaces. Empty if there is none. */
const char *action_take_file_name(struct action_parser *parser);

/* The section that the next word names. `kind` is that of its heading, or NULL for any. */
const struct name *action_take_name(struct action_parser *parser, enum name_space space,
                                    const char *kind);

/* Whether the next word has a `{…}` that this action must replace. */
bool action_word_is_live(const struct action_parser *parser);

/* Sets the target to the index of that section. */
bool action_parse_target(struct action_parser *parser, struct action *action, enum name_space space,
                         const char *kind);

/* Sets the amount from a number of sprites. */
bool action_parse_count(struct action_parser *parser, struct action *action);

/* Sets the text from all that remains. The type must have ACTION_TAKES_TEXT. */
bool action_parse_text(struct action_parser *parser, struct action *action);

/* Sets the path. In a scene file it is relative to that file. */
bool action_parse_path(struct action_parser *parser, struct action *action);

/* Fails with "NAME has CAUSE", followed by the action's usage. */
bool action_fail_usage(const struct action_parser *parser, const char *cause);
