#include "base/integer.h"

#include <stdbool.h>

int64_t add_saturated(int64_t a, int64_t b)
{
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum))
        return b > 0 ? INT64_MAX : INT64_MIN;
    return sum;
}

uint64_t wide_divide_by_bits(uint64_t high, uint64_t low, uint64_t divisor, uint64_t *remainder)
{
    for (int bit = 0; bit < 64; bit++) {
        high = high << 1 | low >> 63;
        low <<= 1;
        if (high >= divisor) {
            high -= divisor;
            low |= 1;
        }
    }
    *remainder = high;
    return low;
}

uint64_t wide_divide(uint64_t high, uint64_t low, uint64_t divisor, uint64_t *remainder)
{
    if (high == 0) {
        *remainder = low % divisor;
        return low / divisor;
    }
#ifdef __SIZEOF_INT128__
    uint64_t quotient = ((unsigned __int128)high << 64 | low) / divisor;
    *remainder = low - quotient * divisor;
    return quotient;
#else
    return wide_divide_by_bits(high, low, divisor, remainder);
#endif
}

static uint64_t multiply_high(uint64_t a, uint64_t b)
{
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (uint32_t)first;
    return a_high * b_high + (first >> 32) + (second >> 32);
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* Rounds down, and up instead if the remainder reaches `threshold`. */
static int64_t mul_div(int64_t a, int64_t b, int64_t c, uint64_t threshold)
{
    bool negative = (a < 0) != (b < 0);
    uint64_t high = multiply_high(magnitude(a), magnitude(b));
    uint64_t quotient = UINT64_MAX, remainder = 0;
    if (high < (uint64_t)c)
        quotient = wide_divide(high, magnitude(a) * magnitude(b), c, &remainder);
    if (quotient >= INT64_MAX)
        return negative ? -INT64_MAX : INT64_MAX;
    if (!negative)
        return (int64_t)quotient + (remainder >= threshold);
    return -(int64_t)quotient - (remainder > 0 && c - remainder < threshold);
}

int64_t mul_div_floor(int64_t a, int64_t b, int64_t c)
{
    return mul_div(a, b, c, c);
}

int64_t mul_div_ceil(int64_t a, int64_t b, int64_t c)
{
    return mul_div(a, b, c, 1);
}

int64_t mul_div_round(int64_t a, int64_t b, int64_t c)
{
    return mul_div(a, b, c, c - c / 2);
}

int64_t length64(int64_t x, int64_t y)
{
    uint64_t a = magnitude(x), b = magnitude(y), root = 0;
    int shift = 0;
    while ((a | b) >> shift >> 31)
        shift++;
    uint64_t square = (a >> shift) * (a >> shift) + (b >> shift) * (b >> shift);
    for (uint64_t bit = UINT64_C(1) << 31; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= square)
            root |= bit;
    return root << shift;
}

int64_t gcd64(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

struct ratio ratio_of(int64_t num, int64_t den)
{
    int64_t common = max64(gcd64(num, den), 1);
    return (struct ratio){num / common, den / common};
}
