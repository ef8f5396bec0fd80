#include "unit.h"

#include <math.h>
#include <string.h>

#include "scene/values.h"

/* Penner's formulas, each written out as he published it. */
static double out_bounce(double t)
{
    if (t < 1 / 2.75)
        return 7.5625 * t * t;
    if (t < 2 / 2.75)
        return 7.5625 * pow(t - 1.5 / 2.75, 2) + 0.75;
    if (t < 2.5 / 2.75)
        return 7.5625 * pow(t - 2.25 / 2.75, 2) + 0.9375;
    return 7.5625 * pow(t - 2.625 / 2.75, 2) + 0.984375;
}

static double wave(double t, double period)
{
    return sin((t - period / 4) * 2 * M_PI / period);
}

static double formula(enum ease ease, double t)
{
    const double s = 1.70158, w = s * 1.525, u = t - 1, d = 2 * t, e = d - 2;
    const bool early = t < 0.5;
    const double heights[EASE_COUNT] = {
        [EASE_LINEAR] = t,
        [EASE_IN_QUAD] = t * t,
        [EASE_OUT_QUAD] = -t * (t - 2),
        [EASE_IN_OUT_QUAD] = early ? 2 * t * t : 1 - 2 * u * u,
        [EASE_IN_CUBIC] = t * t * t,
        [EASE_OUT_CUBIC] = u * u * u + 1,
        [EASE_IN_OUT_CUBIC] = early ? 4 * t * t * t : 4 * u * u * u + 1,
        [EASE_IN_SINE] = 1 - cos(t * M_PI / 2),
        [EASE_OUT_SINE] = sin(t * M_PI / 2),
        [EASE_IN_OUT_SINE] = (1 - cos(t * M_PI)) / 2,
        [EASE_IN_BACK] = t * t * ((s + 1) * t - s),
        [EASE_OUT_BACK] = u * u * ((s + 1) * u + s) + 1,
        [EASE_IN_OUT_BACK] =
            early ? d * d * ((w + 1) * d - w) / 2 : e * e * ((w + 1) * e + w) / 2 + 1,
        [EASE_IN_ELASTIC] = -exp2(10 * u) * wave(u, 0.3),
        [EASE_OUT_ELASTIC] = exp2(-10 * t) * wave(t, 0.3) + 1,
        [EASE_IN_OUT_ELASTIC] = early ? -exp2(10 * (d - 1)) * wave(d - 1, 0.45) / 2
                                      : exp2(-10 * (d - 1)) * wave(d - 1, 0.45) / 2 + 1,
        [EASE_IN_BOUNCE] = 1 - out_bounce(1 - t),
        [EASE_OUT_BOUNCE] = out_bounce(t),
        [EASE_IN_OUT_BOUNCE] = early ? (1 - out_bounce(1 - d)) / 2 : (1 + out_bounce(d - 1)) / 2,
    };
    return heights[ease];
}

TEST(each_curve_follows_its_formula)
{
    for (int ease = 0; ease < EASE_COUNT; ease++) {
        bool elastic = ease >= EASE_IN_ELASTIC && ease <= EASE_IN_OUT_ELASTIC;
        for (int step = 0; step <= 4400; step++) {
            double height = (double)ease_progress(ease, step, 4400) / EASE_ONE;
            if (fabs(height - formula(ease, step / 4400.0)) > (elastic ? 0.0005 : 0.0000001))
                fail_msg("curve %d is %f at step %d", ease, height, step);
        }
    }
}

TEST(each_curve_is_exact_at_its_ends_and_has_no_step_there)
{
    for (int ease = 0; ease < EASE_COUNT; ease++) {
        assert_int_equal(ease_progress(ease, -5, LONGEST_TIME), 0);
        assert_int_equal(ease_progress(ease, 0, LONGEST_TIME), 0);
        assert_int_equal(ease_progress(ease, 1, LONGEST_TIME), 0);
        assert_int_equal(ease_progress(ease, LONGEST_TIME - 1, LONGEST_TIME), EASE_ONE);
        assert_int_equal(ease_progress(ease, NEVER, LONGEST_TIME), EASE_ONE);
        assert_int_equal(ease_progress(ease, 0, 0), EASE_ONE);
    }
}

TEST(a_curve_of_a_minute_rises_in_every_frame_at_144_hz)
{
    const int frames = 60 * 144;
    for (int ease = EASE_IN_SINE; ease <= EASE_IN_OUT_SINE; ease++)
        for (int frame = 0; frame < frames; frame++)
            assert_true(ease_progress(ease, frame + 1, frames) >
                        ease_progress(ease, frame, frames));
}

TEST(a_name_selects_its_curve)
{
    static const struct {
        const char *name;
        enum ease ease;
    } cases[] = {
        {"linear", EASE_LINEAR},
        {"in-quad", EASE_IN_QUAD},
        {"Out-Cubic", EASE_OUT_CUBIC},
        {"ease-in-out-sine", EASE_IN_OUT_SINE},
        {"out-back", EASE_OUT_BACK},
        {"in-elastic", EASE_IN_ELASTIC},
        {"in-out-bounce", EASE_IN_OUT_BOUNCE},
    };
    struct error error;
    int ease;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(parse_ease(cases[i].name, &ease, &error));
        assert_int_equal(ease, cases[i].ease);
    }
    assert_false(parse_ease("out_bounce", &ease, &error));
    assert_non_null(strstr(error.message, "did you mean \"out-bounce\"?"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_curve_follows_its_formula),
        cmocka_unit_test(each_curve_is_exact_at_its_ends_and_has_no_step_there),
        cmocka_unit_test(a_curve_of_a_minute_rises_in_every_frame_at_144_hz),
        cmocka_unit_test(a_name_selects_its_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
