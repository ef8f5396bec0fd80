/* The wall clock that never steps, which is also the clock of the kernel's flip events. */
#pragma once

#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

int64_t monotonic_ns(void);
