/*
 * Counts the allocations that our own code makes, and fails a chosen one. The linker sends the
 * calls here (see ALLOCATORS in rules.mk), so those made inside shared libraries are not seen.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Counts from zero again, and lets every allocation succeed. */
void allocations_reset(void);

/* Since the last reset: the calls, and the bytes that they asked for. */
size_t allocations_count(void);
size_t allocations_bytes(void);

/* Resets, and makes the nth allocation from now fail, counting from 1. Later ones succeed. */
void allocations_fail_nth(size_t n);

/* Whether that allocation has been reached. */
bool allocations_failed(void);
