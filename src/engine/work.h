/*
 * The engine has no clock, so it estimates how long it has been running by counting work. One unit
 * is about a nanosecond on a desktop processor. A function that takes `int64_t *work` adds its cost
 * to the count, and one that is called `*_resume` returns early when the count reaches the limit.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* For one call of world_advance(). */
#define WORK_LIMIT 1000000

enum work_cost {
    WORK_PER_EVENT = 50,
    WORK_PER_ACTION = 50,
    WORK_PER_SPRITE = 50, /* to add, remove, read or relaunch one */
    WORK_PER_TWEENED_LAYER = 50,
    WORK_PER_BOUNCE = 100,
    WORK_PER_MISS = 200,  /* a write to memory that is not cached, or not yet mapped */
    WORK_PER_VISIT = 10,  /* to look at one body, one pair, or one run of a grid cell */
    WORK_PER_ELEMENT = 2, /* one grid cell, one box test, or 64 pixels of a mask */
};

static inline bool work_is_allowed(int64_t work)
{
    return work < WORK_LIMIT;
}
