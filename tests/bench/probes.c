/*
 * Work whose cost in instructions is known. scripts/lib/bench/checks.py learns from it whether the
 * clock counts instructions, and whether the peers use NEON.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/monotonic.h"
#include "bench.h"

#define SCREEN_PIXELS (SCREEN_WIDTH * SCREEN_HEIGHT)
#define IMAGE_SIZE ((struct size){SCREEN_WIDTH / 2, SCREEN_HEIGHT / 2})

struct probe {
    const struct library *library;
    void *screen, *translucent, *opaque;
};

/* Two instructions for each pixel of a screen. */
static void run_known_loop(void *context)
{
    (void)context;
#if defined(__aarch64__) || defined(__arm__)
    unsigned long left = SCREEN_PIXELS;
    __asm__ volatile("1: subs %0, %0, #1\n bne 1b" : "+r"(left) : : "cc");
#endif
}

static void fill(void *context)
{
    const struct probe *probe = context;
    probe->library->fill(probe->screen, 0xff203040);
}

static void blend(void *context)
{
    const struct probe *probe = context;
    probe->library->blit(probe->screen, probe->translucent, rect_of_size(SCREEN_SIZE), 0xff);
}

static void stretch(void *context)
{
    const struct probe *probe = context;
    probe->library->window(probe->screen, probe->opaque, rect_of_size(SCREEN_SIZE));
}

static void print_probe(const char *who, const char *what, void (*step)(void *context),
                        struct probe *probe)
{
    int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    step(probe);
    printf("%s %s: %.3f\n", who, what,
           (double)(clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns) / SCREEN_PIXELS);
}

static void *load_noise(const struct library *library, struct size size, enum usage usage)
{
    struct bitmap bitmap = tile_bitmap(&(struct background_tiles){.tile = size}, 0);
    for (int i = 0; usage == USAGE_BLENDED && i < size.width * size.height; i++)
        bitmap.pixels[i] &= 0x7fffffff;
    void *image = library->load(&bitmap, FORMAT_XRGB8888, usage);
    free(bitmap.pixels);
    return image;
}

static void probe_library(const struct library *library)
{
    struct surface screen = screen_create(FORMAT_XRGB8888);
    struct probe probe = {library, library->wrap(&screen, BLEND_NORMAL),
                          load_noise(library, SCREEN_SIZE, USAGE_BLENDED),
                          load_noise(library, IMAGE_SIZE, USAGE_OPAQUE)};
    print_probe(library->name, "fill", fill, &probe);
    print_probe(library->name, "blend", blend, &probe);
    print_probe(library->name, "stretch", stretch, &probe);
    library->release(probe.opaque);
    library->release(probe.translucent);
    library->release(probe.screen);
    free(screen.pixels);
}

void print_probes(void)
{
    print_probe("known", "loop", run_known_loop, NULL);
    probe_library(&libraries[SDL_PLAIN]);
    probe_library(&libraries[PIXMAN]);
}
