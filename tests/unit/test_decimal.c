/* Decimal numbers: reading, writing, comparing and rounding. */
#include "unit.h"

#include "base/decimal.h"
#include "base/random.h"

TEST(only_plain_decimals_are_numbers)
{
    static const char *const numbers[] = {"0",    "007", "-0.25", "+3",       ".5",          "5.",
                                          " 12 ", "1,5", "-0,00", "1.299,00", "12,345,678.9"};
    static const char *const texts[] = {
        "",        "-",          ".",         "1e3",    ",5",    "5,",  "1,2,3", "1, 2",
        "1.29,00", "1234.567,0", "1.299.000", "1,299.", "1.2.3", "1 2", "--1",   "0x10"};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        assert_true(decimal_is_number(numbers[i]));
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_false(decimal_is_number(texts[i]));
}

static int64_t parsed(const char *text)
{
    int64_t number;
    assert_true(decimal_parse(text, &number));
    return number;
}

TEST(parsing_rounds_to_millionths_and_marks_what_is_out_of_range)
{
    assert_int_equal(parsed("0.1234565"), 123457);
    assert_int_equal(parsed("-0.0000004"), 0);
    assert_int_equal(parsed("0000000000000012"), 12 * DECIMAL_ONE);
    assert_int_equal(parsed("999999999999.999999"), DECIMAL_MAX);
    assert_int_equal(parsed("-1000000000000"), -DECIMAL_MAX - 1);
}

static int64_t random_number(uint64_t seed)
{
    int64_t number = (int64_t)(mix_bits(seed) % DECIMAL_MAX) >> mix_bits(~seed) % 60;
    return seed % 3 ? number : -number;
}

TEST(random_numbers_survive_formatting_and_compare_as_integers_do)
{
    for (uint64_t seed = 0; seed < 5000; seed++) {
        int64_t a = random_number(seed), b = random_number(seed + 9999);
        char first[DECIMAL_BYTES], second[DECIMAL_BYTES];
        decimal_format(a, first);
        decimal_format(b, second);
        assert_int_equal(parsed(first), a);
        int order = decimal_compare(first, second);
        assert_int_equal((order > 0) - (order < 0), (a > b) - (a < b));
    }
}

TEST(numbers_of_any_length_compare_exactly)
{
    assert_true(decimal_compare("97803064061570000001", "97803064061570000002") < 0);
    assert_true(decimal_compare("0.00000002", "0.00000001") > 0);
    assert_int_equal(decimal_compare("-0", "0.00"), 0);
    assert_int_equal(decimal_compare("007.50", "+7.5"), 0);
}

TEST(rounding_carries_and_padding_counts_the_sign)
{
    static const struct {
        const char *number;
        int places, width;
        const char *expected;
    } cases[] = {
        {"2.675", 2, 0, "2.68"},  {"99.995", 2, 0, "100.00"}, {"-0.004", 2, 0, "0.00"},
        {"-0.5", 0, 0, "-1"},     {".5", -1, 0, "0.5"},       {"-7", -1, 3, "-07"},
        {"3.5", 2, 6, "003.50"},  {"1234", -1, 2, "1234"},    {"007", -1, 2, "07"},
        {"0.4999995", 0, 0, "0"}, {"0.96", 1, 0, "1.0"},
    };
    struct text_buffer out = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        text_buffer_truncate(&out, 0);
        assert_true(decimal_append(&out, cases[i].number, cases[i].places, cases[i].width));
        assert_string_equal(out.bytes, cases[i].expected);
    }
    text_buffer_finish(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_plain_decimals_are_numbers),
        cmocka_unit_test(parsing_rounds_to_millionths_and_marks_what_is_out_of_range),
        cmocka_unit_test(random_numbers_survive_formatting_and_compare_as_integers_do),
        cmocka_unit_test(numbers_of_any_length_compare_exactly),
        cmocka_unit_test(rounding_carries_and_padding_counts_the_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
