/* What a video frame costs to show, beside libswscale. Only the host's build has that peer. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_SWSCALE
#include <libswscale/swscale.h>
#include <pixman.h>
#endif

#include "bench.h"

/* Frames take turns, as those of a decoder do, so that none is still in the nearest caches. */
#define FRAMES 4

struct video_cell {
    const char *name;
    struct size frame, shown; /* it is shown at the top left of the screen */
    bool has_ticker;
};

static const struct video_cell cells[] = {
    {"1080p", {1920, 1080}, {1920, 1080}, false},
    {"1080p, ticker", {1920, 1080}, {1920, 1080}, true},
    {"720p enlarged", {1280, 720}, {1920, 1080}, false},
    {"1080p in 960x540", {1920, 1080}, {960, 540}, false},
    {"1080p in 640x360", {1920, 1080}, {640, 360}, false},
};

/* A clip, and the buffers that one side draws it into. */
struct showing {
    const struct video_cell *cell;
    const struct video_frame *frames;
    struct surface screens[BUFFERS];
    int64_t count; /* of the frames drawn */
};

struct ours {
    struct showing showing;
    struct renderer *renderer;
    struct draw_list list;
    struct lettering *ticker;
};

/* Slow waves, in which scalers and ways of placing U and V differ little. */
static struct video_frame frame_create(struct size size, int index)
{
    struct video_frame frame = {.size = size, .matrix = VIDEO_BT601, .hash = index};
    for (int plane = VIDEO_Y; plane <= VIDEO_V; plane++) {
        int shift = plane != VIDEO_Y, width = size.width >> shift, height = size.height >> shift;
        size_t bytes = (size_t)width * height + 2 * (size_t)VIDEO_ALIGNMENT;
        uint8_t *memory = require(aligned_alloc(VIDEO_ALIGNMENT, bytes), "a frame");
        uint8_t *samples = (uint8_t *)memset(memory, 0, bytes) + VIDEO_ALIGNMENT;
        uint8_t wave[SCREEN_WIDTH + SCREEN_HEIGHT];
        for (int i = 0; i < width + height; i++)
            wave[i] = 128 + (shift ? 40 : 90) * sin(i / (90.0 + 30 * plane) + index);
        for (ptrdiff_t y = 0; y < height; y++)
            memcpy(samples + y * width, wave + y, width);
        frame.planes[plane] = samples;
        frame.strides[plane] = width;
    }
    return frame;
}

static void frame_destroy(const struct video_frame *frame)
{
    for (int plane = VIDEO_Y; plane <= VIDEO_V; plane++)
        free((uint8_t *)frame->planes[plane] - VIDEO_ALIGNMENT);
}

static struct showing showing_of(const struct video_cell *cell, const struct video_frame *frames)
{
    struct showing showing = {.cell = cell, .frames = frames};
    for (int i = 0; i < BUFFERS; i++) {
        showing.screens[i] = screen_create(FORMAT_XRGB8888);
        showing.screens[i].index = i;
    }
    return showing;
}

static void showing_finish(struct showing *showing)
{
    for (int i = 0; i < BUFFERS; i++)
        free(showing->screens[i].pixels);
}

static void draw_ours(void *context)
{
    struct ours *ours = context;
    const struct video_cell *cell = ours->showing.cell;
    int64_t count = ours->showing.count++;
    struct picture picture = picture_of_video(&ours->showing.frames[count % FRAMES]);
    struct picture *pictures[] = {&picture};
    struct draw_list *list = &ours->list;
    draw_list_clear(list);
    struct draw_batch batch = {.id = draw_batch_id(0, 0),
                               .pictures = pictures,
                               .picture_count = 1,
                               .clip = rect_of_size(cell->shown),
                               .tint = 0xffffff,
                               .filter = FILTER_SMOOTH};
    struct draw_item *item = require(draw_list_begin_batch(list, batch, 1), "a draw list");
    *item = (struct draw_item){.opacity = 0xff};
    draw_list_end_batch(list, 1);
    if (!size_equal(cell->frame, cell->shown)) {
        struct transform *transform = require(draw_list_add_transforms(list, 0, 1), "a draw list");
        fixed scale = mul_div_round(cell->shown.width, FIXED_ONE, cell->frame.width);
        *transform = transform_scale_turn(scale, scale, 0);
    }
    if (cell->has_ticker)
        ticker_content.draw(ours->ticker, list, count);

    struct error error;
    if (!renderer_draw(ours->renderer, list, &(struct draw_list){0},
                       &ours->showing.screens[count % BUFFERS], &(struct damage){0}, &error))
        exit_with_error(&error);
}

#ifdef HAVE_SWSCALE

#define PEER_HEADING " libswscale |   Ratio |"
#define PEER_RULE "-----------:|--------:|"

/* libswscale's fast paths round levels and places coarsely. */
#define TOLERANCE 12

struct swscale {
    struct showing showing;
    struct SwsContext *context;
    const struct draw_list *list; /* ours, for the ticker */
};

/* pixman blends the pieces of the text, which are the items after the first. */
static void draw_ticker(const struct draw_list *list, const struct surface *screen)
{
    const struct library *pixman = &libraries[PIXMAN];
    void *target = pixman->wrap(screen, BLEND_NORMAL);
    for (size_t i = 1; i < list->items.count; i++) {
        struct draw_item item = list->items.items[i];
        const struct picture *piece = list->batches.items[1].pictures[item.picture];
        void *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, piece->box.width, piece->box.height,
                                               piece->pixels, piece->stride * sizeof(color));
        pixman->blit(target, require(image, "a text"), rect_moved(piece->box, item.x, item.y),
                     0xff);
        pixman->release(image);
    }
    pixman->release(target);
}

static void draw_swscale(void *context)
{
    struct swscale *peer = context;
    int64_t count = peer->showing.count++;
    const struct video_frame *frame = &peer->showing.frames[count % FRAMES];
    const struct surface *screen = &peer->showing.screens[count % BUFFERS];
    int strides[4] = {frame->strides[VIDEO_Y], frame->strides[VIDEO_U], frame->strides[VIDEO_V]};
    sws_scale(peer->context, frame->planes, strides, 0, frame->size.height,
              (uint8_t *[4]){screen->pixels}, (int[4]){screen->pitch_bytes});
    if (peer->showing.cell->has_ticker)
        draw_ticker(peer->list, screen);
}

static const struct surface *last_screen(const struct showing *showing)
{
    return &showing->screens[(showing->count - 1) % BUFFERS];
}

/* Leaves out the outermost pixels, where a scaled picture of ours is soft. */
static void compare_screens(const struct showing *ours, const struct showing *peer)
{
    struct size size = ours->cell->shown;
    const struct surface *drawn = last_screen(ours), *expected = last_screen(peer);
    int largest = 0;
    for (int y = 1; y < size.height - 1; y++)
        for (size_t byte = sizeof(color); byte < (size.width - 1) * sizeof(color); byte++) {
            size_t at = y * drawn->pitch_bytes + byte;
            largest = max64(largest, abs(drawn->pixels[at] - expected->pixels[at]));
        }
    if (largest > TOLERANCE) {
        fprintf(stderr, "bench: %s: libswscale's picture differs from kmsprite's by %d levels\n",
                ours->cell->name, largest);
        exit(FAULT_SYSTEM);
    }
}

static void print_figures(const struct method *method, struct ours *ours)
{
    const struct video_cell *cell = ours->showing.cell;
    struct swscale peer = {
        showing_of(cell, ours->showing.frames),
        require(sws_getContext(cell->frame.width, cell->frame.height, AV_PIX_FMT_YUV420P,
                               cell->shown.width, cell->shown.height, AV_PIX_FMT_BGRA,
                               SWS_FAST_BILINEAR, NULL, NULL, NULL),
                "libswscale's context"),
        &ours->list};
    for (int i = 0; i < 2 * BUFFERS; i++)
        draw_swscale(&peer);
    compare_screens(&ours->showing, &peer.showing);
    struct timed_case cases[] = {{.step = draw_ours, .context = ours},
                                 {.step = draw_swscale, .context = &peer}};
    time_cases(method, cases, COUNT_OF(cases), CLOCK_THREAD_CPUTIME_ID);
    printf(" %9.4f | %10.4f | %7.2f |\n", cases[0].figure_ms, cases[1].figure_ms,
           cases[1].figure_ms / cases[0].figure_ms);
    sws_freeContext(peer.context);
    showing_finish(&peer.showing);
}

#else

#define PEER_HEADING ""
#define PEER_RULE ""

static void print_figures(const struct method *method, struct ours *ours)
{
    struct timed_case timed = {.step = draw_ours, .context = ours};
    time_cases(method, &timed, 1, CLOCK_THREAD_CPUTIME_ID);
    printf(" %9.4f |\n", timed.figure_ms);
}

#endif

static void print_row(const struct method *method, const struct video_cell *cell)
{
    struct video_frame frames[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        frames[i] = frame_create(cell->frame, i);
    struct error error;
    struct renderer_config config = {
        .scene = SCREEN_SIZE, .output = SCREEN_SIZE, .threads = 1, .cpu = getenv("KMSPRITE_CPU")};
    struct ours ours = {.showing = showing_of(cell, frames),
                        .renderer = renderer_create(&config, &error),
                        .ticker = ticker_content.create()};
    if (!ours.renderer)
        exit_with_error(&error);
    for (int i = 0; i < 2 * BUFFERS; i++)
        draw_ours(&ours);
    printf("| %-16s |", cell->name);
    print_figures(method, &ours);

    ticker_content.destroy(ours.ticker);
    draw_list_finish(&ours.list);
    renderer_destroy(ours.renderer);
    showing_finish(&ours.showing);
    for (int i = 0; i < FRAMES; i++)
        frame_destroy(&frames[i]);
}

void print_video(const struct method *method)
{
    print_title(method, "Video", "frame");
    printf("| Frame            |  kmsprite |" PEER_HEADING "\n"
           "|------------------|----------:|" PEER_RULE "\n");
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        print_row(method, &cells[i]);
}
