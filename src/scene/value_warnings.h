/* Warnings for text that was probably meant to stand for a live value. */
#pragma once

#include "engine/condition.h"
#include "scene/parser.h"

/*
 * For each `{…}` in the document that nearly names a value, and so stays as it was typed, or whose
 * path into data gives nothing.
 */
void warn_of_mistyped_references(struct scene_parser *parser, const struct document *document);

/* For `score > best`, which compares with the word and not with `{best}`. NULL is allowed. */
void warn_of_missing_braces(struct scene_parser *parser, const struct condition *condition,
                            int line);

/* For `set best score` and `set n {n}+1`, which store those words. Any action is allowed. */
void warn_of_literal_value(struct scene_parser *parser, const struct action *action,
                           const struct entry *entry);
