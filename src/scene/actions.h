/* The table of action types, and the parsing of a line into an action. */
#pragma once

#include "scene/action_parser.h"

/*
 * The type with this index: first those that act on the world, then `effects`, which ends with
 * NULL and may itself be NULL. NULL after the last.
 */
const struct action_type *action_type_at(const struct action_type *const *effects, size_t index);

const struct action_type *action_type_find(const struct action_type *const *effects,
                                           const char *name, struct error *error);

/* The type that a line names. NULL if it names none. */
const struct action_type *action_type_of(const struct scene *scene, const char *text,
                                         struct error *error);

/* The action is zeroed first, so a caller's may be released also if this fails. */
bool action_parse(struct scene *scene, const char *text, enum action_source source,
                  struct action *action, struct error *error);

/* The same for a line whose type action_type_of() has given. */
bool action_parse_as(const struct action_type *type, struct scene *scene, const char *text,
                     enum action_source source, struct action *action, struct error *error);

/* Reads all that follows the name of the parser's type. */
bool action_parse_operands(struct action_parser *parser, struct action *action);

/*
 * Frees what a caller's action holds. Call it before the scene is destroyed. A scene frees its own
 * actions.
 */
void action_release(struct action *action);

/* Where the action after each `if CONDITION:` starts in a caller's line. Needs no scene. */
size_t action_skip_conditions(const char *text);

/* Whether the text is the action `name` with a file, which is copied to `path`. Needs no scene. */
bool action_names_file(const char *text, const char *name, char path[PATH_MAX]);
