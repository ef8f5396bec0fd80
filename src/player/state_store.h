/* Holds the kept values in memory, and has a worker thread write them to the state file. */
#pragma once

#include <stdint.h>

#include "base/log.h"
#include "base/monotonic.h"

/* The least time from the start of one write to the next. It spares an SD card. */
#define STATE_WRITE_INTERVAL_NS (5 * NS_PER_SECOND)

struct state_store;

/* Locks and reads the file, as state_file.h says. */
struct state_store *state_store_open(const char *path, struct log log, struct error *error);

/* Waits for a write in progress, and starts no other. Takes NULL. */
void state_store_close(struct state_store *store);

/* *text is NULL for no value, and valid until the next change. Both fail if memory ran out. */
bool state_store_get(const struct state_store *store, const char *name, const char **text);
bool state_store_set(struct state_store *store, const char *name, const char *text);

/*
 * Starts a write if one is due, and never waits. Returns when to call it again, or NEVER. A write
 * that fails is tried again, and only the first failure in a row is logged.
 */
int64_t state_store_dispatch(struct state_store *store, int64_t now_ns);

/* Returns when the present values are on disk. */
bool state_store_flush(struct state_store *store, struct error *error);
