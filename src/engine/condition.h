/* A condition is a list of comparisons, joined by `and` and `or`. */
#pragma once

#include "engine/template.h"

/* An operator is the set of outcomes for which it holds, so `<=` is LESS | EQUAL. */
enum outcome {
    OUTCOME_LESS = 1 << 0,
    OUTCOME_EQUAL = 1 << 1,
    OUTCOME_GREATER = 1 << 2,
    OUTCOME_UNORDERED = 1 << 3, /* a number and a text */
};

#define OUTCOMES_NOT_EQUAL (OUTCOME_LESS | OUTCOME_GREATER | OUTCOME_UNORDERED)

struct comparison {
    bool follows_or, is_negated;
    const struct reference *left;
    unsigned outcomes;
    const struct text_template *right; /* NULL to test whether `left` is true */
    bool is_quoted; /* so `==` and `!=` compare texts, even if both are numbers */
    const struct comparison *next;
};

struct condition {
    const struct comparison *first;
    struct value_ids reads;
    const struct condition *also; /* for an `if` inside an `if`: that must hold too */
};

/* Whether a value that stands alone in a condition holds. */
bool text_is_true(const char *text);

/* A comparison that runs out of memory is false. */
bool condition_holds(const struct condition *condition, struct scope scope);
