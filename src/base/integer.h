/* Exact integer arithmetic, with products of 128 bits on any processor. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t clamp64(int64_t value, int64_t low, int64_t high)
{
    return max64(low, min64(value, high));
}

/* Division that rounds down, and its remainder, for a positive divisor. */
static inline int64_t floor_div(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t floor_mod(int64_t value, int64_t divisor)
{
    return value % divisor + (value % divisor < 0 ? divisor : 0);
}

/* Reads an unsigned number of up to 4 bytes, the lowest first. */
static inline uint32_t little_endian(const uint8_t *data, size_t bytes)
{
    uint32_t value = 0;
    while (bytes-- > 0)
        value = value << 8 | data[bytes];
    return value;
}

/* a + b, saturating at the limits of the type. */
int64_t add_saturated(int64_t a, int64_t b);

/*
 * a * b / c for a positive c, rounded as named (halves up), saturating at the limits of the type.
 */
int64_t mul_div_floor(int64_t a, int64_t b, int64_t c);
int64_t mul_div_ceil(int64_t a, int64_t b, int64_t c);
int64_t mul_div_round(int64_t a, int64_t b, int64_t c);

/* (high * 2^64 + low) / divisor, for high < divisor < 2^63. */
uint64_t wide_divide(uint64_t high, uint64_t low, uint64_t divisor, uint64_t *remainder);

/* The same without a 128-bit type. 32-bit processors use this version. */
uint64_t wide_divide_by_bits(uint64_t high, uint64_t low, uint64_t divisor, uint64_t *remainder);

/* The length of a vector, to within a few parts in a billion. */
int64_t length64(int64_t x, int64_t y);

int64_t gcd64(int64_t a, int64_t b);

/* A fraction with a positive denominator. */
struct ratio {
    int64_t num, den;
};

/* num / den in lowest terms. */
struct ratio ratio_of(int64_t num, int64_t den);
