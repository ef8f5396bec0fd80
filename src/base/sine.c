#include "base/sine.h"

#include "base/array.h"

int64_t sine(uint32_t angle)
{
    /* The Taylor series of sin(x * pi / 2), from x^13 down to x. They add up to SINE_ONE. */
    static const int64_t terms[] = {60, -3864, 172272, -5026995, 85569306, -693598668, 1686629713};
    int64_t x = angle % QUARTER_TURN;
    if (angle & QUARTER_TURN)
        x = QUARTER_TURN - x;
    int64_t square = x * x / SINE_ONE, sum = 0;
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        sum = sum * square / SINE_ONE + terms[i];
    return (angle & 2 * QUARTER_TURN ? -x : x) * sum / SINE_ONE;
}
