/* Reads JSON as a tree of texts, with jansson. */
#pragma once

#include "data/data_tree.h"

/*
 * `text` is valid UTF-8. A number's text is as it was typed. true and false are those words, and
 * null is empty. NULL on failure.
 */
struct data_tree *json_read_tree(struct bytes text, struct budget *budget, struct error *error);
