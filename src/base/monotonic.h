/* CLOCK_MONOTONIC, which never jumps. The kernel's page-flip events use the same clock. */
#pragma once

#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

int64_t monotonic_ns(void);
