/* The system's wall clock. */
#pragma once

#include <stdint.h>

/* Nanoseconds since 1970 in UTC. */
int64_t realtime_ns(void);

/*
 * A descriptor that becomes readable when the clock is set, or the system resumes from a suspend.
 * Reading it clears that. -1 on failure.
 */
int realtime_watch(void);
