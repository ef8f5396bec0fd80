#include "render/kernels.h"

#include <strings.h>
#include <sys/auxv.h>

#include "base/array.h"
#include "render/vector_target.h"

/* A cap allows every tier whose vectors are no wider than its own, on any architecture. */
static const struct cap {
    const char *name;
    int vector_bits;
} caps[] = {{"c", 0}, {"sse2", 128}, {"avx2", 256}, {"neon", 128}};

#ifdef KERNELS_VECTOR
/* The processor is checked here, because any code in the tier's own files may use NEON. */
static void use_vector_if_present(struct kernels *kernels)
{
#ifdef __arm__
    if (!(getauxval(AT_HWCAP) & HWCAP_ARM_NEON))
        return;
#endif
    kernels_use_vector(kernels);
}
#endif

/* In order of vector width. */
static const struct tier {
    void (*use)(struct kernels *kernels);
    int vector_bits;
} tiers[] = {
    {kernels_use_c, 0},
#ifdef KERNELS_VECTOR
    {use_vector_if_present, 128},
#endif
#ifdef KERNELS_X86
    {kernels_use_avx2, 256},
#endif
};

/* Returns the widest vector that the cap allows, or -1 for an unknown name. */
static int widest_vector_bits(const char *cap)
{
    if (!cap || !*cap)
        return INT16_MAX;
    for (size_t i = 0; i < COUNT_OF(caps); i++)
        if (strcasecmp(cap, caps[i].name) == 0)
            return caps[i].vector_bits;
    return -1;
}

bool kernels_choose(struct kernels *kernels, const char *cap, struct error *error)
{
    int widest = widest_vector_bits(cap);
    if (widest < 0)
        return fail_input(
            error, "KMSPRITE_CPU: unknown tier \"%s\"; use c, sse2, avx2 or neon, or unset it",
            cap);
    for (size_t i = 0; i < COUNT_OF(tiers) && tiers[i].vector_bits <= widest; i++)
        tiers[i].use(kernels);
    return true;
}
