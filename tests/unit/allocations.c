#include "allocations.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

/* Global, because an allocator's arguments have no room for a context. */
static atomic_size_t calls, bytes, doomed_call;

void allocations_fail_nth(size_t n)
{
    calls = 0;
    bytes = 0;
    doomed_call = n;
}

void allocations_reset(void)
{
    allocations_fail_nth(0);
}

size_t allocations_count(void)
{
    return calls;
}

size_t allocations_bytes(void)
{
    return bytes;
}

bool allocations_failed(void)
{
    return doomed_call != 0 && calls >= doomed_call;
}

static bool admit(size_t size)
{
    bytes += size;
    if (++calls != doomed_call)
        return true;
    errno = ENOMEM;
    return false;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists. */
#define WRAP(type, name, parameters, arguments, size)                                              \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrap_##name parameters __asm__("__wrap_" #name);                                          \
    type wrap_##name parameters                                                                    \
    {                                                                                              \
        return admit(size) ? real_##name arguments : NULL;                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(void *, malloc, (size_t size), (size), size)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), (count * size))
WRAP(void *, realloc, (void *old, size_t size), (old, size), size)
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size),
     (count * size))
WRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
WRAP(char *, strdup, (const char *text), (text), strlen(text) + 1)
WRAP(char *, strndup, (const char *text, size_t most), (text, most), strnlen(text, most) + 1)
