/* The random order of a slideshow. It is computed slide by slide, and is not stored. */
#pragma once

#include <stdint.h>

/*
 * The index of the slide at `position` in a round, which may be below 0. Each of the `count` slides
 * has one turn in a round, and with two or more, no round starts as the one before it ended.
 */
uint32_t slide_order_random(uint64_t seed, int64_t round, uint32_t count, uint32_t position);
