/* Embeds a file in the program. The Makefile must list the file as a dependency of the object. */
#pragma once

#include "base/file.h"

/* Defines `static struct bytes NAME(void)`. The path is relative to the top of the source tree. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name "_start: .incbin \"" path "\"\n" #name                  \
            "_end: .byte 0\n"                                                                      \
            ".popsection");                                                                        \
    extern const uint8_t name##_start[] __attribute__((visibility("hidden")));                     \
    extern const uint8_t name##_end[] __attribute__((visibility("hidden")));                       \
    static struct bytes name(void)                                                                 \
    {                                                                                              \
        return (struct bytes){name##_start, (uintptr_t)name##_end - (uintptr_t)name##_start};      \
    }
