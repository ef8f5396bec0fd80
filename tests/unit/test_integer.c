#include "unit.h"

#include <stdlib.h>

#include "base/fixed.h"
#include "base/integer.h"
#include "base/random.h"

static int64_t any_size(struct random *random)
{
    return (int64_t)random_next(random) >> random_between(random, 1, 63);
}

TEST(halves_round_up_on_both_sides_of_zero)
{
    assert_int_equal(fixed_round(FIXED_ONE / 2 - 1), 0);
    assert_int_equal(fixed_round(FIXED_ONE / 2), 1);
    assert_int_equal(fixed_round(-FIXED_ONE / 2), 0);
    assert_int_equal(fixed_round(-FIXED_ONE / 2 - 1), -1);
    assert_int_equal(mul_div_round(5, 1, 2), 3);
    assert_int_equal(mul_div_round(-5, 1, 2), -2);
    assert_int_equal(mul_div_round(-5, 1, 3), -2);
}

TEST(a_quotient_too_large_stops_at_the_end_of_the_type)
{
    assert_true(mul_div_floor(INT64_MAX, 3, 2) == INT64_MAX);
    assert_true(mul_div_ceil(INT64_MAX, -3, 2) == -INT64_MAX);
    assert_true(add_saturated(INT64_MAX, 1) == INT64_MAX);
}

TEST(a_quotient_times_its_divisor_brackets_the_product)
{
    struct random random = {1};
    for (int i = 0; i < 200000; i++) {
        int64_t a = any_size(&random), b = any_size(&random), c = llabs(any_size(&random)) + 1;
        int64_t down = mul_div_floor(a, b, c), up = mul_div_ceil(a, b, c);
        long double exact = (long double)a * b / c;
        if (exact > 4e18L || exact < -4e18L)
            continue;
        /* The remainder is small, so it survives arithmetic modulo 2^64. */
        uint64_t remainder = (uint64_t)a * b - (uint64_t)down * c;
        assert_true(remainder < (uint64_t)c);
        assert_true(exact - down < 2048 && down - exact < 2048);
        assert_true(up == down + (remainder > 0));
        assert_true(mul_div_round(a, b, c) == down + (2 * remainder >= (uint64_t)c));
    }
}

TEST(division_for_32_bit_processors_equals_the_native_one)
{
    struct random random = {2};
    for (int i = 0; i < 100000; i++) {
        uint64_t divisor = llabs(any_size(&random)) + 1, high = random_next(&random) % divisor;
        uint64_t low = random_next(&random), remainder, expected_remainder;
        uint64_t expected = wide_divide(high, low, divisor, &expected_remainder);
        assert_true(wide_divide_by_bits(high, low, divisor, &remainder) == expected);
        assert_true(remainder == expected_remainder);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_round_up_on_both_sides_of_zero),
        cmocka_unit_test(a_quotient_too_large_stops_at_the_end_of_the_type),
        cmocka_unit_test(a_quotient_times_its_divisor_brackets_the_product),
        cmocka_unit_test(division_for_32_bit_processors_equals_the_native_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
