/* What templates and conditions give, on variables and on data. */
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "scene/live_options.h"
#include "value_fixture.h"

#define TEXT(name, value)                                                                          \
    {                                                                                              \
        .kind = DATA_TEXT, .key = (name), .text = (value)                                          \
    }
#define PARENT(node_kind, name, items)                                                             \
    {                                                                                              \
        .kind = (node_kind), .key = (name), .text = "", .children = (items),                       \
        .count = COUNT_OF(items)                                                                   \
    }

static const struct data_node tea[] = {TEXT("Name", "Tea"), TEXT("price", "2.5"),
                                       TEXT("sold out", "yes"), TEXT("No.: 1", "x")};
static const struct data_node cake[] = {TEXT("Name", "Cake"), TEXT("price", "")};
static const struct data_node soup[] = {TEXT("Name", "Soup"), TEXT("price", "4"),
                                        TEXT("count", "many")};
static const struct data_node rows[] = {PARENT(DATA_RECORD, "Tea", tea),
                                        PARENT(DATA_RECORD, "Cake", cake),
                                        PARENT(DATA_RECORD, "Soup", soup)};
static const struct data_node members[] = {PARENT(DATA_LIST, "menu", rows),
                                           {.kind = DATA_LIST, .key = "none", .text = ""},
                                           TEXT("open", "false")};
static const struct data_node root = PARENT(DATA_RECORD, NULL, members);

static struct error error;
static struct expression_parser parser;
static struct scope scope;

/* `row` stands for the data. */
static int set_up(void **state)
{
    (void)state;
    play("[var n]|value = 7|[var i]|value = 2|[var column]|value = price|[var t]|value = café|"
         "[var code]|value = 007|[var zero]|value = 0.0|[var empty]|value =|[var star]|value = *|"
         "[text label]|text = x");
    parser = scene_expression_parser(played.scene, &error);
    parser.allows_row = true;
    scope = (struct scope){layer_named("label")->context, &root};
    return 0;
}

static void assert_expansions(const char *const (*cases)[2], size_t count, const char *separator)
{
    struct text_buffer out = {0};
    for (size_t i = 0; i < count; i++) {
        const struct text_template *template = template_parse(&parser, cases[i][0]);
        if (!template)
            fail_msg("%s: %s", cases[i][0], error.message);
        assert_true(template_expand(template, scope, separator, &out));
        assert_string_equal(out.bytes, cases[i][1]);
    }
    text_buffer_finish(&out);
}

TEST(only_the_names_of_values_are_replaced)
{
    static const char *const cases[][2] = {
        {"{n} {N}{t}", "7 7café"},
        {"{label} {x} {} { n } {{x}} {nn} }{", "{label} {x} {} { n } {{x}} {nn} }{"},
        {"{{n} {{n:03} {{{n}", "{n} {n:03} {{n}"},
        {"{\"a\": {n}}", "{\"a\": 7}"},
    };
    assert_expansions(cases, COUNT_OF(cases), NULL);
}

TEST(a_format_pads_and_rounds_numbers_and_leaves_texts)
{
    static const char *const cases[][2] = {
        {"{n:03} {n:.2} {n:06.2} {code}", "007 7.00 007.00 007"},
        {"<{n:3}> <{t:5}> <{n:5.1}>", "<  7> < café> <  7.0>"},
        {"{t:06.2} <{empty:03}>", "café <>"},
    };
    assert_expansions(cases, COUNT_OF(cases), NULL);
}

TEST(a_path_follows_keys_indexes_and_variables)
{
    static const char *const cases[][2] = {
        {"{row.menu.0.name} {row.MENU.soup.price:.2}", "Tea 4.00"},
        {"{row.menu.[i].[column]} {row.menu.[row.menu.1.name].name}", "4 Cake"},
        {"{row.menu.0.sold out} {row.menu.0.\"No.: 1\"} {row.menu.0.'No.: 1'}", "yes x x"},
        {"{row.menu.count} {row.menu.2.count} {row.none.count:02}", "3 many 00"},
        {"<{row.menu.3.name}{row.x.count}{row.menu}{row.menu.[star].name}{row.[empty]}>", "<>"},
        {"{row.menu.*.name}", "Tea • Cake • Soup"},
    };
    assert_expansions(cases, COUNT_OF(cases), NULL);
    static const char *const joined[][2] = {{"= {row.menu.*.price:.1}", "= 2.5/4.0"},
                                            {"{row.*.*.name}", "Tea/Cake/Soup"}};
    assert_expansions(joined, COUNT_OF(joined), "/");
}

TEST(a_join_stops_as_soon_as_it_is_too_long_to_be_used)
{
    static struct data_node items[20000];
    for (size_t i = 0; i < COUNT_OF(items); i++)
        items[i] = (struct data_node)TEXT(NULL, "x");
    const struct scope many = {scope.context, &(struct data_node)PARENT(DATA_LIST, NULL, items)};
    struct text_buffer out = {0};
    assert_true(template_expand(template_parse(&parser, "{row.*}"), many, "", &out));
    assert_int_equal(out.length, COUNT_OF(items));
    assert_true(template_expand(template_parse(&parser, "{row.*:99}"), many, "", &out));
    assert_in_range(out.length, MAX_VALUE_BYTES + 1, MAX_VALUE_BYTES + 99);
    text_buffer_finish(&out);
}

TEST(an_empty_value_cannot_make_a_path_absolute)
{
    struct text_buffer out = {0};
    assert_false(template_expand_path(template_parse(&parser, "{empty}/etc"), scope, &out, &error));
    assert_true(template_expand_path(template_parse(&parser, "/{t}/a"), scope, &out, &error));
    assert_string_equal(out.bytes, "/café/a");
    text_buffer_finish(&out);
}

static void assert_conditions(const char *const *texts, size_t count, bool expected)
{
    for (size_t i = 0; i < count; i++) {
        const struct condition *condition = condition_parse(&parser, texts[i]);
        if (!condition || condition_holds(condition, scope) != expected)
            fail_msg("%s: %s", texts[i], condition ? "wrong result" : error.message);
    }
}

TEST(empty_zero_missing_and_false_are_false)
{
    static const char *const yes[] = {
        "n", "t", "row.menu", "row.menu.0.\"sold out\"", "{row.menu.0.sold out}", "not not n"};
    static const char *const no[] = {"zero",     "empty",    "row.missing",   "row.open",
                                     "row.none", "NOT code", "row.none.count"};
    assert_conditions(yes, COUNT_OF(yes), true);
    assert_conditions(no, COUNT_OF(no), false);
}

TEST(two_numbers_compare_as_numbers_and_other_values_as_texts)
{
    static const char *const yes[] = {
        "n < 10",   "n>=7.0",    "n == {code}", "code == \"007\"",     "n < \"10\"",
        "t > cafe", "t == café", "t != 0",      "row.missing == \"\"", "row.menu.count <= 3",
    };
    static const char *const no[] = {"n != 7",    "n > 7", "code == \"7\"",
                                     "t == Café", "t > 5", "empty < 5"};
    assert_conditions(yes, COUNT_OF(yes), true);
    assert_conditions(no, COUNT_OF(no), false);
}

TEST(not_binds_before_and_which_binds_before_or)
{
    static const char *const yes[] = {"n or zero and zero", "zero and zero or n", "not n or n",
                                      "not n == 8 and t"};
    static const char *const no[] = {"not zero and zero", "zero and n or n and zero",
                                     "zero and n and n"};
    assert_conditions(yes, COUNT_OF(yes), true);
    assert_conditions(no, COUNT_OF(no), false);
}

TEST(a_template_has_a_new_version_only_when_a_value_in_it_changes)
{
    const struct text_template *template = template_parse(&parser, "{row.menu.[i].name}");
    uint64_t version = template_version(template, scope.context);
    effects_of("inc n");
    effects_of("set i 2");
    assert_int_equal(template_version(template, scope.context), version);
    effects_of("dec i");
    assert_int_not_equal(template_version(template, scope.context), version);
}

TEST(any_mix_of_pieces_is_evaluated_or_refused_with_a_message)
{
    static const char *const pieces[] = {
        "{",   "}",  "{n", "{row", "n", "row",  ".", ".*",    ".menu", ".count", ".[",  "]", ":",
        ":03", ".2", "\"", "'",    " ", " == ", "<", " and ", " or ",  "not ",   "{i}", "é",
    };
    struct text_buffer text = {0}, out = {0};
    size_t conditions = 0, true_conditions = 0;
    for (uint64_t seed = 0; seed < 20000; seed++) {
        assert_true(text_buffer_set(&text, seed % 2 ? "row" : ""));
        for (uint64_t i = 0; i <= seed % 7; i++) {
            const char *piece = pieces[mix_bits(seed * 8 + i) % COUNT_OF(pieces)];
            assert_true(text_buffer_append(&text, piece, strlen(piece)));
        }
        char *exact = strdup(text.bytes); /* so that a sanitizer sees a read past its end */
        error.fault = FAULT_NONE;
        const struct text_template *template = template_parse(&parser, exact);
        assert_true(template ? template_expand(template, scope, NULL, &out)
                             : error.fault == FAULT_INPUT);
        if (!text_has_references(&parser, exact))
            assert_string_equal(out.bytes, exact);
        error.fault = FAULT_NONE;
        const struct condition *condition = condition_parse(&parser, exact);
        assert_true(condition || error.fault == FAULT_INPUT);
        conditions += condition != NULL;
        true_conditions += condition && condition_holds(condition, scope);
        free(exact);
    }
    assert_true(true_conditions > 100 && conditions > true_conditions + 100);
    text_buffer_finish(&text);
    text_buffer_finish(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_names_of_values_are_replaced),
        cmocka_unit_test(a_format_pads_and_rounds_numbers_and_leaves_texts),
        cmocka_unit_test(a_path_follows_keys_indexes_and_variables),
        cmocka_unit_test(a_join_stops_as_soon_as_it_is_too_long_to_be_used),
        cmocka_unit_test(an_empty_value_cannot_make_a_path_absolute),
        cmocka_unit_test(empty_zero_missing_and_false_are_false),
        cmocka_unit_test(two_numbers_compare_as_numbers_and_other_values_as_texts),
        cmocka_unit_test(not_binds_before_and_which_binds_before_or),
        cmocka_unit_test(a_template_has_a_new_version_only_when_a_value_in_it_changes),
        cmocka_unit_test(any_mix_of_pieces_is_evaluated_or_refused_with_a_message),
    };
    return cmocka_run_group_tests(tests, set_up, finish_played);
}
