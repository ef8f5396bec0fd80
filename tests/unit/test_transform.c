#include "unit.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/sine.h"
#include "base/transform.h"

static double radians(uint32_t angle)
{
    return angle * (M_PI / 2) / QUARTER_TURN;
}

static struct fine_point random_point(struct random *random, int64_t pixels)
{
    return (struct fine_point){random_between(random, -pixels * FIXED_ONE, pixels * FIXED_ONE),
                               random_between(random, -pixels * FIXED_ONE, pixels * FIXED_ONE)};
}

static struct transform random_transform(struct random *random)
{
    fixed scale_x = random_between(random, FIXED_ONE / 2, 4 * FIXED_ONE);
    fixed scale_y = random_between(random, FIXED_ONE / 2, 4 * FIXED_ONE);
    bool flipped = random_next(random) % 2;
    struct transform transform =
        transform_scale_turn(flipped ? -scale_x : scale_x, scale_y, random_next(random));
    transform.origin = random_point(random, 2000);
    return transform;
}

static void assert_near(struct fine_point a, struct fine_point b, int64_t limit)
{
    assert_in_range(llabs(a.x - b.x), 0, limit);
    assert_in_range(llabs(a.y - b.y), 0, limit);
}

TEST(the_sine_is_within_a_hundred_millionth)
{
    struct random random = {1};
    for (int i = 0; i < 100000; i++) {
        uint32_t angle = random_next(&random);
        assert_true(fabs((double)sine(angle) / SINE_ONE - sin(radians(angle))) < 1e-8);
    }
}

TEST(a_quarter_turn_is_exact_and_clockwise_on_the_screen)
{
    static const struct fine_point expected[] = {{6, 15}, {-15, 6}, {-6, -15}, {15, -6}};
    for (uint32_t turns = 0; turns < 4; turns++) {
        struct transform transform =
            transform_scale_turn(2 * FIXED_ONE, 3 * FIXED_ONE, turns * QUARTER_TURN);
        assert_near(transform_point(&transform, (struct fine_point){3, 5}), expected[turns], 0);
    }
}

TEST(a_product_applies_the_inner_transform_first)
{
    struct random random = {2};
    for (int i = 0; i < 10000; i++) {
        struct transform outer = random_transform(&random), inner = random_transform(&random);
        struct transform both = transform_multiply(&outer, &inner);
        struct fine_point point = random_point(&random, 1000);
        assert_near(transform_point(&both, point),
                    transform_point(&outer, transform_point(&inner, point)), FIXED_ONE / 32);
    }
}

TEST(the_inverse_leads_back_to_the_point)
{
    struct random random = {3};
    for (int i = 0; i < 10000; i++) {
        struct transform transform = random_transform(&random);
        struct fine_point point = random_point(&random, 10000), back;
        assert_true(transform_inverse_point(&transform, transform_point(&transform, point), &back));
        assert_near(back, point, 16);
    }
    struct transform flat = transform_scale_turn(0, FIXED_ONE, 12345);
    assert_false(transform_inverse_point(&flat, (struct fine_point){0}, &(struct fine_point){0}));
}

TEST(repeated_products_stop_at_the_limits)
{
    struct transform step = transform_scale_turn(1000 * FIXED_ONE, 1000 * FIXED_ONE, 0);
    step.origin = (struct fine_point){FIXED_ONE, -FIXED_ONE};
    struct transform total = step;
    for (int i = 0; i < 32; i++)
        total = transform_multiply(&total, &step);
    assert_int_equal(total.xx, INT32_MAX);
    assert_near(transform_point(&total, (struct fine_point){INT64_MAX, INT64_MIN}),
                (struct fine_point){MAX_TRANSLATION, -MAX_TRANSLATION}, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sine_is_within_a_hundred_millionth),
        cmocka_unit_test(a_quarter_turn_is_exact_and_clockwise_on_the_screen),
        cmocka_unit_test(a_product_applies_the_inner_transform_first),
        cmocka_unit_test(the_inverse_leads_back_to_the_point),
        cmocka_unit_test(repeated_products_stop_at_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
