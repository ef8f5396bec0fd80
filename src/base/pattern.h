/* Names of numbered files. Only %d and %0Nd are special, and a name never reaches printf. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many numbers the name has room for; more than one is a mistake. */
int pattern_count(const char *name);

/* The name with a number in place of its first pattern. False if that is too long. */
bool pattern_expand(const char *name, int64_t number, char *path, size_t size);
