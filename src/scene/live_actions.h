/* Parses the operands that hold `{…}`, which get their values each time that the action runs. */
#pragma once

#include "scene/action_parser.h"
#include "scene/expression_parser.h"

/* A parser whose results last as long as the action. A caller's braces are literal. */
struct expression_parser action_expression_parser(const struct action_parser *parser,
                                                  struct action *action);

/* Whether the text has `{…}` that this action must replace. */
bool action_text_is_live(const struct action_parser *parser, const char *text);

/* For a type without ACTION_TAKES_TEXT: its `parse` runs each time, on the values as words. */
bool action_parse_live_operands(struct action_parser *parser, struct action *action);

/* These serve action_parse_target() and action_parse_path(). */
bool action_parse_live_target(struct action_parser *parser, struct action *action,
                              enum name_space space, const char *kind);
bool action_parse_live_path(struct action_parser *parser, struct action *action, const char *name);
