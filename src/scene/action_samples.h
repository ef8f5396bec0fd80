/* Checks an action with `{…}` at load, by parsing it with sample words in place of the values. */
#pragma once

#include "engine/template.h"
#include "scene/action_parser.h"

/* Fails if no mix of samples suits the action, with the error of the mix that was read furthest. */
bool action_check_with_samples(const struct action_parser *parser,
                               const struct text_template *operands);

/* Whether the word holds the sample that stands for any name. */
bool action_word_is_placeholder(const char *word);
