#include "guarded.h"

#include <sys/mman.h>
#include <unistd.h>

#include "unit.h"

struct guarded guarded_create(size_t bytes)
{
    size_t page = sysconf(_SC_PAGESIZE), inner = (bytes + page - 1) / page * page;
    uint8_t *all = mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(all != MAP_FAILED);
    assert_int_equal(mprotect(all + page, inner, PROT_READ | PROT_WRITE), 0);
    return (struct guarded){all + page, all + page + inner};
}

void guarded_destroy(struct guarded guarded)
{
    size_t page = sysconf(_SC_PAGESIZE);
    assert_int_equal(munmap(guarded.start - page, guarded.end - guarded.start + 2 * page), 0);
}
