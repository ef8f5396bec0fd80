/* Memory between two pages that cannot be touched. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct guarded {
    uint8_t *start, *end; /* both touch a guard page */
};

/* At least this many bytes, all zero. */
struct guarded guarded_create(size_t bytes);
void guarded_destroy(struct guarded guarded);
