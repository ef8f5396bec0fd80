#include "display/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "display/swapchain.h"

/* Rows start on a cache line, as a driver's do. */
#define PITCH_ALIGNMENT_BYTES 64

struct memory_display {
    struct display base;
    struct frame_sink sink;
    struct swapchain chain;
    struct surface surfaces[MAX_SURFACES];
};

static struct memory_display *memory_of(struct display *display)
{
    return (struct memory_display *)display;
}

static size_t bytes_of(const struct surface *surface)
{
    return surface->pitch_bytes * surface->size.height;
}

static const struct surface *memory_acquire(struct display *display)
{
    struct memory_display *memory = memory_of(display);
    int buffer = swapchain_acquire(&memory->chain);
    return buffer == NO_BUFFER ? NULL : &memory->surfaces[buffer];
}

static bool memory_present(struct display *display, const struct damage *damage, int64_t refresh,
                           struct error *error)
{
    struct memory_display *memory = memory_of(display);
    const struct surface *frame = &memory->surfaces[memory->chain.acquired];
    if (memory->sink.take && !memory->sink.take(memory->sink.context, frame, error))
        return false;
    swapchain_queue(&memory->chain, damage, refresh);
    return true;
}

static struct display_event memory_next_event(struct display *display, struct error *error)
{
    (void)error;
    struct swapchain *chain = &memory_of(display)->chain;
    if (chain->queued == 0)
        return (struct display_event){.kind = DISPLAY_QUIET};
    const struct display_event shown = {DISPLAY_SHOWN, chain->queue[0].refresh};
    swapchain_advance(chain);
    return shown;
}

static void memory_destroy(struct display *display)
{
    struct memory_display *memory = memory_of(display);
    for (int i = 0; i < MAX_SURFACES && memory->surfaces[i].pixels; i++)
        munmap(memory->surfaces[i].pixels, bytes_of(&memory->surfaces[i]));
    free(memory);
}

static const struct display_ops memory_ops = {
    .acquire = memory_acquire,
    .present = memory_present,
    .next_event = memory_next_event,
    .destroy = memory_destroy,
};

/* Uses mmap, so that a buffer takes no memory until it is drawn into. */
static bool map_surface(struct surface *surface, struct size size, int index)
{
    size_t pitch_bytes = (size.width * sizeof(uint32_t) + PITCH_ALIGNMENT_BYTES - 1) /
                         PITCH_ALIGNMENT_BYTES * PITCH_ALIGNMENT_BYTES;
    *surface = (struct surface){.size = size, .pitch_bytes = pitch_bytes, .index = index};
    void *pixels =
        mmap(NULL, bytes_of(surface), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    surface->pixels = pixels == MAP_FAILED ? NULL : pixels;
    return surface->pixels != NULL;
}

struct display *memory_display_create(struct size size, struct ratio period_s,
                                      struct frame_sink sink, struct error *error)
{
    struct memory_display *memory = calloc(1, sizeof *memory);
    if (!memory) {
        fail_memory(error);
        return NULL;
    }
    memory->base = (struct display){
        .ops = &memory_ops,
        .info = {.driver = "memory", .size = size, .period_s = period_s, .pacing = PACING_NONE},
        .fd = -1,
    };
    memory->sink = sink;
    swapchain_init(&memory->chain, MAX_SURFACES);
    for (int i = 0; i < MAX_SURFACES; i++) {
        if (!map_surface(&memory->surfaces[i], size, i)) {
            fail_system(error, "out of memory for frames of %dx%d; choose a smaller size",
                        size.width, size.height);
            memory_destroy(&memory->base);
            return NULL;
        }
    }
    return &memory->base;
}

static bool keep_frame(void *last, const struct surface *frame, struct error *error)
{
    (void)error;
    *(const struct surface **)last = frame;
    return true;
}

struct frame_sink frame_sink_keeping(const struct surface **last)
{
    return (struct frame_sink){keep_frame, last};
}
