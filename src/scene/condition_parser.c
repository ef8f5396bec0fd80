#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "scene/expression_internal.h"

static const struct {
    const char *text;
    unsigned outcomes;
} operators[] = {
    {"==", OUTCOME_EQUAL},
    {"!=", OUTCOMES_NOT_EQUAL},
    {"<=", OUTCOME_LESS | OUTCOME_EQUAL},
    {">=", OUTCOME_GREATER | OUTCOME_EQUAL},
    {"<", OUTCOME_LESS},
    {">", OUTCOME_GREATER},
};

static bool is_blank_or_end(const char *at)
{
    return !*at || isblank((unsigned char)*at);
}

/* What follows a condition starts with a letter, so the colon of 11:30 is part of its value. */
static bool is_blank_or_last_colon(const char *at)
{
    return is_blank_or_end(at) ||
           (*at == ':' && (is_blank_or_end(at + 1) || isalpha(at[1] & 0xff)));
}

static bool is_double_quote(const char *at)
{
    return *at == '"' && (is_blank_or_end(at + 1) || at[1] == ':');
}

static bool is_single_quote(const char *at)
{
    return *at == '\'' && (is_blank_or_end(at + 1) || at[1] == ':');
}

static void skip_blanks(const char **text)
{
    *text += strspn(*text, BLANKS);
}

static bool scan_keyword(const char **text, const char *word)
{
    skip_blanks(text);
    size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0 || !is_blank_or_end(*text + length))
        return false;
    *text += length;
    return true;
}

/* The outcomes of the operator, or 0 if there is none. */
static unsigned scan_operator(const char **text)
{
    skip_blanks(text);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        size_t length = strlen(operators[i].text);
        if (strncmp(*text, operators[i].text, length) == 0 && !strspn(*text + length, "=<>")) {
            *text += length;
            return operators[i].outcomes;
        }
    }
    return 0;
}

static bool scan_value(struct expression_parser *parser, const char **text, bool ends_at_colon,
                       struct comparison *comparison)
{
    skip_blanks(text);
    char quote = **text;
    if (quote != '"' && quote != '\'') {
        bool (*is_end)(const char *) = ends_at_colon ? is_blank_or_last_colon : is_blank_or_end;
        if (is_end(*text))
            return fail_input(parser->error,
                              "a comparison has no value; give one, or \"\" for an empty text");
        comparison->right = scan_template(parser, text, is_end);
        return comparison->right;
    }
    ++*text;
    comparison->is_quoted = true;
    comparison->right =
        scan_template(parser, text, quote == '"' ? is_double_quote : is_single_quote);
    return comparison->right &&
           (*(*text)++ == quote ||
            fail_input(parser->error, "a quote in the condition is not closed; add %c", quote));
}

static bool scan_comparison(struct expression_parser *parser, const char **text, bool ends_at_colon,
                            struct comparison *comparison)
{
    while (scan_keyword(text, "not"))
        comparison->is_negated = !comparison->is_negated;
    if (**text == '(' || **text == '!')
        return fail_input(parser->error,
                          "a condition cannot have \"%c\"; join its parts with not, and, or",
                          **text);
    comparison->left = **text == '{' && !parser->has_literal_braces
                           ? scan_braced_reference(parser, text)
                           : scan_bare_reference(parser, text);
    if (!comparison->left)
        return false;
    comparison->outcomes = scan_operator(text);
    return !comparison->outcomes || scan_value(parser, text, ends_at_colon, comparison);
}

static bool scan_condition_end(const char **text, bool ends_at_colon, struct error *error)
{
    if (ends_at_colon && **text == ':') {
        ++*text;
        skip_blanks(text);
        return true;
    }
    if (!**text)
        return !ends_at_colon || fail_input(error, "the condition has no colon after it; add one");
    if (strchr("=!<>", **text))
        return fail_input(error, "\"%.*s\" is not a comparison; write ==, !=, <, <=, > or >=",
                          (int)min64((int64_t)strspn(*text, "=!<>"), 8), *text);
    return fail_input(error,
                      "\"%.40s\" follows the condition; write %s before it, or put a value or a "
                      "column with spaces in quotes",
                      *text, ends_at_colon ? "a colon, \"and\" or \"or\"" : "\"and\" or \"or\"");
}

static struct condition *scan_condition(struct expression_parser *parser, const char **text,
                                        bool ends_at_colon)
{
    struct condition *condition = expression_alloc(parser, sizeof *condition);
    if (!condition)
        return NULL;
    const struct comparison **link = &condition->first;
    bool follows_or = false;
    do {
        struct comparison *comparison = expression_alloc(parser, sizeof *comparison);
        if (!comparison || !scan_comparison(parser, text, ends_at_colon, comparison))
            return NULL;
        comparison->follows_or = follows_or;
        *link = comparison;
        link = &comparison->next;
        follows_or = scan_keyword(text, "or");
    } while (follows_or || scan_keyword(text, "and"));
    return scan_condition_end(text, ends_at_colon, parser->error) ? condition : NULL;
}

static struct condition *parse(struct expression_parser *parser, const char **text,
                               bool ends_at_colon)
{
    struct condition *condition = scan_condition(parser, text, ends_at_colon);
    return expression_finish(parser, condition ? &condition->reads : NULL) ? condition : NULL;
}

struct condition *condition_parse(struct expression_parser *parser, const char *text)
{
    return parse(parser, &text, false);
}

struct condition *condition_parse_to_colon(struct expression_parser *parser, const char **text)
{
    return parse(parser, text, true);
}
