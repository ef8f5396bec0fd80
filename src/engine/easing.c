#include "engine/easing.h"

#include "base/integer.h"

/* The number of EASE_ONE in num / den. */
#define FRACTION(num, den) (EASE_ONE * (num) / (den))

/* The shape of an `in` curve. Both `t` and the result go from 0 to EASE_ONE. */
typedef int64_t shape(int64_t t);

static int64_t multiply(int64_t a, int64_t b)
{
    return a * b / EASE_ONE;
}

static int64_t in_quad(int64_t t)
{
    return multiply(t, t);
}

static int64_t in_cubic(int64_t t)
{
    return multiply(in_quad(t), t);
}

static int64_t in_sine(int64_t t)
{
    return EASE_ONE - cosine(t * QUARTER_TURN / EASE_ONE);
}

static int64_t back(int64_t t, int64_t overshoot)
{
    return in_cubic(t) + multiply(overshoot, in_cubic(t) - in_quad(t));
}

static int64_t in_back(int64_t t)
{
    return back(t, FRACTION(170158, 100000));
}

static int64_t in_out_back_half(int64_t t)
{
    return back(t, FRACTION(170158 * 1525, 100000 * 1000));
}

/* 2 to the power of -x, for x from 0 up. The fraction of x goes into the Taylor series. */
static int64_t exp2_negative(int64_t x)
{
    const int64_t ln_2 = FRACTION(693147181, 1000000000);
    int64_t exponent = multiply(x % EASE_ONE, ln_2), sum = EASE_ONE;
    for (int term = 10; term > 0; term--)
        sum = EASE_ONE - multiply(sum, exponent) / term;
    return sum >> (x / EASE_ONE);
}

static int64_t damped_cosine(int64_t t, int64_t period)
{
    return multiply(exp2_negative(10 * t), cosine(t * 4 * QUARTER_TURN / period));
}

/* Penner's formula misses 0 by up to 1/2000. The second term removes that step. */
static int64_t elastic(int64_t t, int64_t period)
{
    int64_t left = EASE_ONE - t;
    return damped_cosine(left, period) - multiply(damped_cosine(EASE_ONE, period), left);
}

static int64_t in_elastic(int64_t t)
{
    return elastic(t, FRACTION(30, 100));
}

static int64_t in_out_elastic_half(int64_t t)
{
    return elastic(t, FRACTION(45, 100));
}

/* Four parabolas. Counted from the end in 1/22, they peak at 0, 12, 18 and 21. */
static int64_t in_bounce(int64_t t)
{
    int64_t x = 22 * (EASE_ONE - t), peak = 0, half_width = 8;
    while (x > (peak + half_width) * EASE_ONE) {
        peak += half_width + half_width / 2;
        half_width /= 2;
    }
    return FRACTION(half_width * half_width, 64) - in_quad((x - peak * EASE_ONE) / 8);
}

/* In the order of enum ease. Back and elastic have other constants in their in-out curves. */
static const struct {
    shape *in, *in_out_half;
} shapes[] = {
    {in_quad, in_quad},
    {in_cubic, in_cubic},
    {in_sine, in_sine},
    {in_back, in_out_back_half},
    {in_elastic, in_out_elastic_half},
    {in_bounce, in_bounce},
};

int64_t ease_progress(enum ease ease, flicks passed, flicks duration)
{
    if (passed >= duration)
        return EASE_ONE;
    if (passed <= 0)
        return 0;
    int64_t t = mul_div_round(passed, EASE_ONE, duration);
    if (ease == EASE_LINEAR)
        return t;

    int index = ease - EASE_IN_QUAD;
    shape *in = shapes[index / 3].in, *half = shapes[index / 3].in_out_half;
    switch (EASE_IN_QUAD + index % 3) {
    case EASE_IN_QUAD:
        return in(t);
    case EASE_OUT_QUAD:
        return EASE_ONE - in(EASE_ONE - t);
    default:
        return 2 * t < EASE_ONE ? half(2 * t) / 2 : EASE_ONE - half(2 * (EASE_ONE - t)) / 2;
    }
}
