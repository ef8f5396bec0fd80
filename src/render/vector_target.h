/* KERNELS_VECTOR names the 128-bit tier, if the compiler can build one for its target. */
#pragma once

#if defined(__SSE2__)
#define KERNELS_VECTOR "sse2"
#elif __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
/* No vector tier on big-endian targets: the kernels assume that a pixel's first byte is blue. */
#elif defined(__ARM_NEON)
#define KERNELS_VECTOR "neon"
#elif defined(__arm__) && defined(__ARM_FP) && !defined(__clang__)
/* GCC can turn NEON on for one file, unless floating point is all in software. */
#define KERNELS_VECTOR "neon"
#endif

struct kernels;

/* These replace entries of the table. The processor must have the tier. */
void kernels_use_vector(struct kernels *kernels);
void kernels_blend_with_vector(struct kernels *kernels);
void kernels_lines_with_vector(struct kernels *kernels);
void kernels_sample_with_vector(struct kernels *kernels);
void kernels_scale_with_vector(struct kernels *kernels);
void kernels_store_with_vector(struct kernels *kernels);
void kernels_video_with_vector(struct kernels *kernels);
