/*
 * Loads the zones that libc knows, from the files that libc reads.
 *
 * libc itself converts times for one zone only, which the variable TZ chooses for the whole
 * process. Setting that would race with getenv() and localtime() in other threads, including those
 * of a program that uses the library.
 */
#pragma once

#include "base/error.h"
#include "base/zone.h"

/*
 * `name` is one of tzdata, such as Europe/Berlin, or a POSIX TZ string. NULL is the system's zone:
 * that of TZ, else /etc/localtime, else UTC. On failure there is nothing to free.
 */
bool zone_load(struct zone *zone, const char *name, struct error *error);
