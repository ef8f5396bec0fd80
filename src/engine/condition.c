#include "engine/condition.h"

#include <string.h>

#include "base/decimal.h"
#include "base/unicode.h"
#include "engine/layer.h"

bool text_is_true(const char *text)
{
    /* After "off" come the words that spreadsheets write for FALSE in other languages. */
    static const char *const false_words[] = {
        "",       "false", "no",      "off",   "falsch",   "faux",  "falso",  "onwaar", "falsk",
        "falskt", "usann", "epätosi", "fałsz", "nepravda", "hamis", "YANLIŞ", "ложь"};
    for (size_t i = 0; i < COUNT_OF(false_words); i++)
        if (texts_match_in_any_case(text, false_words[i]))
            return false;
    return !decimal_is_number(text) || decimal_compare(text, "0") != 0;
}

static enum outcome compare(const struct comparison *comparison, const char *left,
                            const char *right)
{
    bool compares_texts = comparison->is_quoted && (comparison->outcomes == OUTCOME_EQUAL ||
                                                    comparison->outcomes == OUTCOMES_NOT_EQUAL);
    int numbers = compares_texts ? 0 : decimal_is_number(left) + decimal_is_number(right);
    if (numbers == 1)
        return OUTCOME_UNORDERED;
    int order = numbers == 2 ? decimal_compare(left, right) : strcmp(left, right);
    return order < 0 ? OUTCOME_LESS : order == 0 ? OUTCOME_EQUAL : OUTCOME_GREATER;
}

static bool comparison_holds(const struct comparison *comparison, struct scope scope)
{
    struct text_buffer *left = &scope.context->operands[0], *right = &scope.context->operands[1];
    text_buffer_truncate(left, 0);
    if (!reference_append(comparison->left, scope, DEFAULT_SEPARATOR, left))
        return false;
    if (comparison->right)
        return template_expand(comparison->right, scope, NULL, right) &&
               comparison->outcomes &
                   compare(comparison, text_buffer_text(left), text_buffer_text(right));
    if (left->length > 0)
        return text_is_true(left->bytes);
    const struct data_node *node = reference_node(comparison->left, scope);
    return node && node->count > 0;
}

static bool any_alternative_holds(const struct comparison *comparison, struct scope scope)
{
    bool holds = true;
    for (; comparison; comparison = comparison->next) {
        if (comparison->follows_or && holds)
            return true;
        if (comparison->follows_or || holds)
            holds = comparison_holds(comparison, scope) != comparison->is_negated;
    }
    return holds;
}

bool condition_holds(const struct condition *condition, struct scope scope)
{
    for (; condition; condition = condition->also)
        if (!any_alternative_holds(condition->first, scope))
            return false;
    return true;
}
