/* Hardware planes, on a stand-in for vc4 with a screen of 64x48 at 50 Hz. */
#include <errno.h>
#include <string.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "display/kms_probe.h"
#include "kms_fixture.h"
#include "unit.h"

#define WIDTH 64
#define HEIGHT 48
#define PERIOD_NS (20 * NS_PER_MS)
#define BLACK 0xff000000
#define RED 0xffff0000
#define GREEN 0xff00ff00
#define BLUE 0xff0000ff

static const struct plane_layout plain;
static const struct damage some_damage = {.rects = {{1, 2, 3, 4}}, .count = 1};
static const struct plane_ops *planes;
static int64_t refresh; /* of the last frame presented */
static int frames_seen;

static void count_frame(void)
{
    frames_seen++;
}

static void create(void)
{
    assert_true(create_display());
    planes = display->plane_ops;
}

static int set_up(void **state)
{
    kms_set_up(state);
    fake_drm_use_vc4(FAKE_PI_3);
    fake.on_shown = count_frame;
    refresh = frames_seen = 0;
    return 0;
}

static void fill(const struct surface *surface, struct rect rect, uint32_t color)
{
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++)
            memcpy(surface->pixels + y * surface->pitch_bytes + x * sizeof color, &color,
                   sizeof color);
    }
}

static plane_buffer_id create_square(uint32_t color)
{
    const plane_buffer_id buffer =
        planes->create_buffer(display, (struct size){8, 8}, PLANE_ARGB8888);
    assert_true(buffer);
    fill(planes->surface_of(display, buffer), (struct rect){0, 0, 8, 8}, color);
    return buffer;
}

static struct plane_state square_at(plane_buffer_id buffer, int x, int y)
{
    return (struct plane_state){
        .buffer = buffer, .source = {0, 0, 8, 8}, .destination = {x, y, 8, 8}};
}

static struct plane_layout one_square(plane_buffer_id buffer, int x)
{
    return (struct plane_layout){.planes[1] = square_at(buffer, x, 0)};
}

/* Presents a frame whose screen buffer has one colour. */
static void draw(const struct plane_layout *layout, uint32_t color)
{
    const struct surface *surface = display->ops->acquire(display);
    assert_non_null(surface);
    fill(surface, rect_of_size(surface->size), color);
    assert_true(planes->present(display, layout, &some_damage, ++refresh, &display_error));
}

/* Presents a frame that keeps the screen buffer. */
static void move(struct plane_layout layout)
{
    assert_non_null(display->ops->acquire(display));
    assert_true(planes->present(display, &layout, NULL, ++refresh, &display_error));
}

static void await_state(enum display_state state)
{
    do
        await_event(DISPLAY_CHANGED);
    while (display->state != state);
    refresh = 0;
}

static void show(struct plane_layout layout, uint32_t color)
{
    draw(&layout, color);
    await_event(DISPLAY_SHOWN);
}

static uint32_t pixel_at(int x, int y)
{
    static uint32_t pixels[WIDTH * HEIGHT];
    fake_drm_compose(pixels);
    return pixels[y * WIDTH + x];
}

static void expect_screen(uint32_t around, struct rect rect, uint32_t inside)
{
    static uint32_t pixels[WIDTH * HEIGHT];
    fake_drm_compose(pixels);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(
            pixels[i], rect_contains(rect, (struct point){i % WIDTH, i / WIDTH}) ? inside : around);
}

static void expect_square_at(int x)
{
    expect_screen(BLUE, (struct rect){x, 0, 8, 8}, RED);
}

/* Shows a red square on blue, and returns its buffer. */
static plane_buffer_id show_square(void)
{
    const plane_buffer_id square = create_square(RED);
    show(one_square(square, 0), BLUE);
    expect_square_at(0);
    return square;
}

static plane_buffer_id start(void)
{
    create();
    return show_square();
}

static void expect_overlays(int count, const int *overlays)
{
    const struct plane_set *set = &display->info.planes;
    assert_int_equal(set->count, 1 + count);
    assert_int_equal(set->items[0].id, FAKE_FIRST_PRIMARY);
    for (int i = 0; i < count; i++)
        assert_int_equal(set->items[1 + i].id, FAKE_FIRST_OVERLAY + overlays[i]);
}

/* What the planes can do. */

TEST(the_planes_are_described)
{
    create();
    const struct plane_set *set = &display->info.planes;
    assert_int_equal(set->count, 17);
    assert_false(set->items[0].is_shared);
    assert_true(set->items[16].is_shared && set->items[16].has_alpha);
    assert_true(set->items[16].formats[PLANE_ARGB8888] && set->items[16].formats[PLANE_RGB565]);
    assert_true(size_equal(set->min_size, (struct size){1, 1}));
    assert_true(size_equal(set->max_size, (struct size){2048, 2048}));
    destroy_display();

    fake.no_alpha = fake.no_rgb565 = true;
    fake.overlay_count = FAKE_MAX_OVERLAYS;
    create();
    set = &display->info.planes;
    assert_int_equal(set->count, MAX_PLANES);
    assert_false(set->items[1].has_alpha || set->items[1].formats[PLANE_RGB565]);
}

static void expect_later_planes_on_top(void)
{
    show((struct plane_layout){{[1] = square_at(create_square(RED), 0, 0),
                                [2] = square_at(create_square(GREEN), 4, 0)}},
         BLUE);
    assert_int_equal(pixel_at(3, 0), RED);
    assert_int_equal(pixel_at(4, 0), GREEN);
    assert_int_equal(pixel_at(12, 0), BLUE);
}

TEST(without_zpos_planes_stack_by_id)
{
    fake.overlay_count = 3;
    create();
    expect_overlays(3, (int[]){0, 1, 2});
    expect_later_planes_on_top();
}

TEST(with_zpos_planes_stack_by_it_and_those_below_the_primary_are_left_out)
{
    fake.overlay_count = 4;
    fake.has_zpos = true;
    fake.primary_zpos = 1;
    memcpy(fake.overlay_zpos, (uint8_t[]){3, 0, 2, 3}, 4);
    create();
    expect_overlays(3, (int[]){2, 0, 3});
    expect_later_planes_on_top();
}

TEST(an_overlay_on_another_crtc_is_left_out_and_one_on_ours_is_switched_off)
{
    fake.overlay_count = 3;
    fake_drm_leave_overlay_on(0, 1);
    fake_drm_leave_overlay_on(2, 0);
    start();
    expect_overlays(2, (int[]){1, 2});
    assert_int_equal(fake.planes_on, 2);
}

TEST(a_driver_with_one_plane_or_no_atomic_commits_offers_none)
{
    for (int is_legacy = 0; is_legacy < 2; is_legacy++) {
        fake.no_atomic = is_legacy;
        fake.overlay_count = is_legacy ? 16 : 0;
        create();
        assert_int_equal(display->info.planes.count, 0);
        assert_false(planes->test(display, &plain));
        destroy_display();
    }
    assert_int_equal(fake.test_commits, 0);
}

TEST(a_plain_frame_sets_only_its_framebuffer_and_damage)
{
    start();
    show(plain, GREEN);
    expect_screen(GREEN, (struct rect){0}, 0);
    show(plain, GREEN);
    assert_int_equal(fake.properties_set, 2);
    const int modesets = fake.modesets;
    destroy_display();
    assert_int_equal(fake.modesets, modesets + 1);
}

/* Layouts. */

TEST(a_plane_shows_a_part_of_its_buffer_scaled)
{
    const plane_buffer_id square = start();
    fill(planes->surface_of(display, square), (struct rect){2, 3, 4, 5}, GREEN);
    show((struct plane_layout){.planes[9] = {.buffer = square,
                                             .source = {2, 3, 4, 5},
                                             .destination = {10, 20, 12, 15}}},
         BLUE);
    expect_screen(BLUE, (struct rect){10, 20, 12, 15}, GREEN);
}

TEST(pixels_are_premultiplied_and_a_plane_fades)
{
    create();
    struct plane_layout layout = one_square(create_square(0x80800000), 0);
    show(layout, BLUE);
    assert_int_equal(pixel_at(0, 0), 0xff80007f);
    layout.planes[1].transparency = 191; /* a quarter is left */
    show(layout, BLUE);
    assert_int_equal(pixel_at(0, 0), 0xff2000df);
    show(plain, BLUE);
    assert_true(fake_drm_planes_are_reset());
}

TEST(the_primary_plane_scales_a_smaller_buffer_or_a_part_of_the_screen_buffer)
{
    const plane_buffer_id square = start();
    show(
        (struct plane_layout){
            {{.buffer = square, .source = {0, 0, 8, 8}, .destination = {8, 0, 48, 48}}}},
        BLUE);
    expect_screen(BLACK, (struct rect){8, 0, 48, 48}, RED);
    assert_int_equal(fake.clip_count, 0);
    show(plain, GREEN);
    expect_screen(GREEN, (struct rect){0}, 0);
    assert_int_equal(fake.clip_count, 0);

    const struct surface *surface = display->ops->acquire(display);
    fill(surface, (struct rect){0, 0, 32, 24}, BLUE);
    fill(surface, (struct rect){1, 1, 2, 2}, RED);
    const struct plane_layout half = {{{.source = {0, 0, 32, 24}}}};
    assert_true(planes->present(display, &half, &some_damage, ++refresh, &display_error));
    await_event(DISPLAY_SHOWN);
    expect_screen(BLUE, (struct rect){2, 2, 4, 4}, RED);
}

TEST(a_moving_plane_keeps_the_screen_buffer_and_the_pace_and_allocates_nothing)
{
    const plane_buffer_id square = start();
    const uint32_t framebuffer = fake.on_screen;
    allocations_reset();
    for (int x = 1; x < 50; x++) {
        const int64_t before_ns = fake.shown_ns;
        move(one_square(square, x));
        assert_int_equal(await_event(DISPLAY_SHOWN), refresh);
        assert_int_equal(fake.shown_ns - before_ns, PERIOD_NS);
        assert_int_equal(fake.on_screen, framebuffer);
        expect_square_at(x);
    }
    assert_int_equal(fake.clip_count, 1);
    assert_int_equal(allocations_count(), 0);
}

TEST(a_queued_move_keeps_the_buffer_of_the_frame_before_and_the_queue_has_an_end)
{
    const plane_buffer_id square = start();
    draw(&plain, GREEN);
    move(one_square(square, 1));
    move(one_square(square, 2));
    assert_null(display->ops->acquire(display));
    for (int frame = 2; frame <= 4; frame++)
        assert_int_equal(await_event(DISPLAY_SHOWN), frame);
    expect_screen(GREEN, (struct rect){2, 0, 8, 8}, RED);
}

/* Tests of layouts. */

TEST(a_test_changes_nothing_and_works_before_the_first_frame)
{
    fake.max_planes = 2;
    create();
    const plane_buffer_id square = create_square(RED);
    const struct plane_layout one = {.planes[2] = square_at(square, 20, 0)};
    const struct plane_layout two = {{[2] = one.planes[2], [3] = one.planes[2]}};
    assert_true(planes->test(display, &one));
    assert_false(planes->test(display, &two));
    assert_int_equal(fake.modesets, 0);

    show_square();
    assert_true(planes->test(display, &one));
    assert_false(planes->test(display, &two));
    assert_int_equal(frames_seen, 1);
    show(plain, BLUE);
    assert_int_equal(fake.planes_on, 1);
}

TEST(a_test_tells_whether_the_driver_scales)
{
    const struct plane_layout larger = {
        .planes[1] = {.buffer = start(), .source = {0, 0, 8, 8}, .destination = {0, 0, 9, 8}}};
    assert_true(planes->test(display, &larger));
    fake.no_scaling = true;
    assert_false(planes->test(display, &larger));
}

/* Returns how many planes of 1080p at 60 Hz pass a test, up to 5. */
static int count_full_planes(enum fake_board board)
{
    static const drmModeModeInfo mode = {
        .clock = 148500, .hdisplay = 1920, .htotal = 2200, .vdisplay = 1080, .vtotal = 1125};
    fake_drm_use_vc4(board);
    fake.cards[0].connectors[0].modes = &mode;
    fake.period_ns = NS_PER_SECOND / 60;
    create();
    const struct rect whole = rect_of_size(display->info.size);
    const plane_buffer_id buffer = planes->create_buffer(display, rect_size(whole), PLANE_XRGB8888);
    struct plane_layout layout = plain;
    int count = 0;
    while (count < 5 && planes->test(display, &layout))
        layout.planes[++count] =
            (struct plane_state){.buffer = buffer, .source = whole, .destination = whole};
    return count;
}

TEST(a_pi_3_passes_three_full_planes_and_a_pi_4_any_number)
{
    assert_int_equal(count_full_planes(FAKE_PI_3), 3);
    destroy_display();
    assert_int_equal(count_full_planes(FAKE_PI_4), 5);
}

TEST(a_layout_that_breaks_the_rules_never_reaches_the_driver)
{
    fake.overlay_count = 2;
    fake.no_alpha = fake.no_rgb565 = true;
    const plane_buffer_id square = start();
    const plane_buffer_id rgb565 =
        planes->create_buffer(display, (struct size){8, 8}, PLANE_RGB565);
    const struct plane_layout wrong[] = {
        one_square(square, -1),
        one_square(square, WIDTH - 7),
        one_square(square + 100, 0),
        one_square(rgb565, 0),
        {.planes[3] = square_at(square, 0, 0)},
        {.planes[1] = {.buffer = square, .source = {1, 0, 8, 8}, .destination = {0, 0, 8, 8}}},
        {.planes[1] = {.buffer = square}},
        {.planes[1] = {.buffer = square,
                       .source = {0, 0, 8, 8},
                       .destination = {0, 0, 8, 8},
                       .transparency = 1}},
        {.planes[0].source = {0, 0, WIDTH, HEIGHT + 1}},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(planes->test(display, &wrong[i]));
        draw(&wrong[i], GREEN);
        await_event(DISPLAY_REFUSED);
    }
    assert_int_equal(fake.test_commits + fake.atomic_flips, 0);
}

/* Refusals. */

TEST(a_refused_frame_is_dropped_with_those_behind_it_and_the_screen_stays)
{
    const plane_buffer_id square = start();
    const struct plane_layout layout = one_square(square, 30);
    fake.refused_commits = 1;
    assert_true(planes->test(display, &layout));
    draw(&layout, GREEN);
    move(one_square(square, 31));
    assert_int_equal(await_event(DISPLAY_REFUSED), 2);
    assert_false(fake_drm_sleep());
    assert_int_equal(frames_seen, 1);
    expect_square_at(0);

    refresh = 1;
    draw(&plain, GREEN);
    assert_int_equal(await_event(DISPLAY_SHOWN), 2);
    expect_screen(GREEN, (struct rect){0}, 0);
    assert_int_equal(fake.clip_count, 0);
    show(plain, GREEN);
    assert_int_equal(fake.clip_count, 1);
    assert_int_equal(fake.modesets, 1);
    assert_string_equal(log_text, "");
}

TEST(a_refused_first_frame_leaves_the_console_and_the_planes)
{
    create();
    const struct plane_layout layout = one_square(create_square(GREEN), 0);
    fake.max_planes = 1;
    draw(&layout, GREEN);
    await_event(DISPLAY_REFUSED);
    assert_int_equal(fake.on_screen, FAKE_CONSOLE_FRAMEBUFFER);
    fake.max_planes = 0;
    show_square();
}

TEST(a_card_that_fails_under_planes_is_recovered_at_the_next_plain_frame)
{
    const plane_buffer_id square = start();
    fake.flip_errno = EIO;
    move(one_square(square, 1));
    await_event(DISPLAY_REFUSED);
    draw(&plain, BLUE);
    await_state(DISPLAY_WAITING);
    assert_true(fake_drm_planes_are_reset());
    fake.flip_errno = 0;
    await_state(DISPLAY_ON);
    show_square();
    assert_int_equal(display->recoveries, 1);
}

TEST(a_busy_driver_is_no_refusal)
{
    const plane_buffer_id square = start();
    fake.busy_flips = 3;
    move(one_square(square, 1));
    await_event(DISPLAY_SHOWN);
    expect_square_at(1);
}

TEST(after_a_modeset_the_old_way_layouts_are_refused)
{
    fake.refuse_atomic_modeset = true;
    create();
    const struct plane_layout layout = one_square(create_square(RED), 0);
    show(plain, BLUE);
    assert_false(planes->test(display, &layout));
    draw(&layout, GREEN);
    await_event(DISPLAY_REFUSED);
    show(plain, RED);
    expect_screen(RED, (struct rect){0}, 0);
}

/* Buffers. */

TEST(a_released_buffer_is_freed_only_when_it_has_left_the_screen)
{
    const plane_buffer_id shown = start(), queued = create_square(RED), idle = create_square(RED);
    move(one_square(queued, 1));
    assert_true(planes->is_busy(display, shown) && planes->is_busy(display, queued));
    assert_false(planes->is_busy(display, idle) || planes->is_busy(display, 0));
    planes->release_buffer(display, shown);
    planes->release_buffer(display, queued);
    planes->release_buffer(display, idle);
    assert_null(planes->surface_of(display, shown));
    assert_int_equal(fake.buffers, MAX_SURFACES + 2);
    await_event(DISPLAY_SHOWN);
    assert_int_equal(fake.buffers, MAX_SURFACES + 1);
    expect_square_at(1);
    show(plain, BLUE);
    assert_int_equal(fake.buffers, MAX_SURFACES);
}

TEST(the_buffer_of_a_refused_frame_is_freed)
{
    start();
    const plane_buffer_id other = create_square(GREEN);
    fake.refused_commits = 1;
    move(one_square(other, 1));
    planes->release_buffer(display, other);
    await_event(DISPLAY_REFUSED);
    assert_int_equal(fake.buffers, MAX_SURFACES + 1);
}

TEST(buffers_run_out_with_the_memory_or_the_slots)
{
    start();
    assert_false(planes->create_buffer(display, (struct size){2049, 1}, PLANE_ARGB8888));
    const struct size large = {2048, 2048}; /* 16 MiB and its padding, of 64 */
    plane_buffer_id last = 0;
    for (int i = 0; i < 3; i++)
        assert_true(last = planes->create_buffer(display, large, PLANE_ARGB8888));
    assert_false(planes->create_buffer(display, large, PLANE_ARGB8888));
    planes->release_buffer(display, last);
    assert_true(planes->create_buffer(display, large, PLANE_ARGB8888) > last);
    for (int i = 4; i < MAX_PLANE_BUFFERS; i++)
        create_square(RED);
    assert_false(planes->create_buffer(display, (struct size){8, 8}, PLANE_ARGB8888));
}

/* Losing the screen. */

/* Scales the primary plane and fades an overlay, and has a flip under way. */
static plane_buffer_id start_with_everything(void)
{
    const plane_buffer_id square = start();
    struct plane_layout layout = one_square(square, 0);
    layout.planes[0] = (struct plane_state){.source = {0, 0, 32, 24}, .transparency = 1};
    layout.planes[1].transparency = 100;
    show(layout, BLUE);
    assert_false(fake_drm_planes_are_reset());
    fake.now_ns += PERIOD_NS / 2;
    move(layout);
    assert_int_equal(fake.atomic_flips, 2);
    frames_seen = 0;
    return square;
}

/* No frame with a part missing was seen on the way. */
static void expect_no_planes(uint32_t framebuffer)
{
    assert_int_equal(fake.on_screen, framebuffer);
    assert_true(fake_drm_planes_are_reset());
    assert_int_equal(frames_seen, 0);
    assert_int_equal(fake.buffers, 0);
}

static void expect_planes_again(plane_buffer_id old)
{
    assert_null(planes->surface_of(display, old));
    assert_false(planes->create_buffer(display, (struct size){8, 8}, PLANE_ARGB8888));
    assert_false(planes->test(display, &plain));
    await_state(DISPLAY_ON);
    assert_int_equal(display->info.planes.count, 17);
    show_square();
    assert_false(planes->is_busy(display, old));
    planes->release_buffer(display, old);
    show(plain, BLUE);
    assert_int_equal(fake.buffers, MAX_SURFACES + 1);
}

TEST(blank_switches_the_planes_off)
{
    const plane_buffer_id square = start_with_everything();
    display->ops->set_blank(display, true);
    expect_no_planes(0);
    display->ops->set_blank(display, false);
    expect_planes_again(square);
}

TEST(another_console_gets_the_screen_without_planes)
{
    const plane_buffer_id square = start_with_everything();
    display->ops->set_away(display, true);
    expect_no_planes(FAKE_CONSOLE_FRAMEBUFFER);
    display->ops->set_away(display, false);
    expect_planes_again(square);
}

TEST(a_pulled_cable_switches_the_planes_off)
{
    const plane_buffer_id square = start_with_everything();
    await_event(DISPLAY_SHOWN);
    frames_seen = 0;
    fake.cards[0].connectors[0].connection = DRM_MODE_DISCONNECTED;
    fake.uevent = true;
    await_state(DISPLAY_WAITING);
    expect_no_planes(0);
    fake.cards[0].connectors[0].connection = DRM_MODE_CONNECTED;
    fake.uevent = true;
    expect_planes_again(square);
}

TEST(at_the_end_the_console_replaces_the_planes_without_going_dark)
{
    start_with_everything();
    const int darkenings = fake.darkenings;
    destroy_display();
    expect_no_planes(FAKE_CONSOLE_FRAMEBUFFER);
    assert_int_equal(fake.darkenings, darkenings);
}

TEST(at_the_end_a_console_in_another_mode_comes_back_without_planes)
{
    static drmModeModeInfo modes[2];
    struct fake_connector *connector = &fake.cards[0].connectors[0];
    modes[0] = modes[1] = connector->modes[0];
    modes[0].clock /= 2; /* the console's, and too slow to be chosen */
    connector->modes = modes;
    connector->mode_count = 2;
    start_with_everything();
    destroy_display();
    expect_no_planes(FAKE_CONSOLE_FRAMEBUFFER);
    assert_true(fake.darkenings > 0);
}

TEST(a_stuck_crtc_comes_back_with_its_planes_and_is_not_called_meanwhile)
{
    const plane_buffer_id square = start(), idle = create_square(RED);
    fake.stuck_crtc = fake.stays_on_under_overlays = true;
    fake.modeset_blocks_ns = 10 * NS_PER_SECOND;
    move(one_square(square, 5));
    while (!*log_text) {
        assert_true(fake_drm_sleep());
        assert_int_equal(display->ops->next_event(display, &display_error).kind, DISPLAY_QUIET);
    }
    const int64_t now_ns = fake.now_ns;
    assert_false(planes->test(display, &plain));
    planes->release_buffer(display, idle);
    assert_int_equal(fake.buffers, MAX_SURFACES + 2);
    assert_int_equal(fake.now_ns, now_ns);

    fake.now_ns += 60 * NS_PER_SECOND;
    await_event(DISPLAY_SHOWN);
    assert_false(fake.stuck_crtc);
    assert_int_equal(frames_seen, 2);
    expect_square_at(5);
    assert_int_equal(fake.buffers, MAX_SURFACES + 1);
}

TEST(a_layout_that_is_refused_at_a_restart_gives_way_to_a_plain_frame)
{
    const plane_buffer_id square = start();
    fake.stuck_crtc = true;
    fake.now_ns += PERIOD_NS / 2;
    move(one_square(square, 5));
    fake.refused_commits = 1;
    await_event(DISPLAY_REFUSED);
    assert_int_equal(fake.on_screen, 0);
    show(plain, GREEN);
    expect_screen(GREEN, (struct rect){0}, 0);
    assert_int_equal(display->recoveries, 0);
}

TEST(probe_lists_the_planes)
{
    fake.has_zpos = true;
    fake.overlay_zpos[15] = 7;
    struct kms_probe probe;
    assert_true(kms_probe_init(&probe, &(struct kms_request){0}, &display_error));
    assert_int_equal(probe.card->planes.count, 20);
    const struct card_plane *found = probe.card->planes.items;
    assert_int_equal(found[0].type, DRM_PLANE_TYPE_CURSOR);
    assert_int_equal(found[1].type, DRM_PLANE_TYPE_PRIMARY);
    assert_int_equal(found[19].type, DRM_PLANE_TYPE_OVERLAY);
    assert_true(found[19].has_zpos);
    assert_int_equal(found[19].zpos, 7);
    kms_probe_finish(&probe);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, kms_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_planes_are_described),
        CASE(without_zpos_planes_stack_by_id),
        CASE(with_zpos_planes_stack_by_it_and_those_below_the_primary_are_left_out),
        CASE(an_overlay_on_another_crtc_is_left_out_and_one_on_ours_is_switched_off),
        CASE(a_driver_with_one_plane_or_no_atomic_commits_offers_none),
        CASE(a_plain_frame_sets_only_its_framebuffer_and_damage),
        CASE(a_plane_shows_a_part_of_its_buffer_scaled),
        CASE(pixels_are_premultiplied_and_a_plane_fades),
        CASE(the_primary_plane_scales_a_smaller_buffer_or_a_part_of_the_screen_buffer),
        CASE(a_moving_plane_keeps_the_screen_buffer_and_the_pace_and_allocates_nothing),
        CASE(a_queued_move_keeps_the_buffer_of_the_frame_before_and_the_queue_has_an_end),
        CASE(a_test_changes_nothing_and_works_before_the_first_frame),
        CASE(a_test_tells_whether_the_driver_scales),
        CASE(a_pi_3_passes_three_full_planes_and_a_pi_4_any_number),
        CASE(a_layout_that_breaks_the_rules_never_reaches_the_driver),
        CASE(a_refused_frame_is_dropped_with_those_behind_it_and_the_screen_stays),
        CASE(a_refused_first_frame_leaves_the_console_and_the_planes),
        CASE(a_card_that_fails_under_planes_is_recovered_at_the_next_plain_frame),
        CASE(a_busy_driver_is_no_refusal),
        CASE(after_a_modeset_the_old_way_layouts_are_refused),
        CASE(a_released_buffer_is_freed_only_when_it_has_left_the_screen),
        CASE(the_buffer_of_a_refused_frame_is_freed),
        CASE(buffers_run_out_with_the_memory_or_the_slots),
        CASE(blank_switches_the_planes_off),
        CASE(another_console_gets_the_screen_without_planes),
        CASE(a_pulled_cable_switches_the_planes_off),
        CASE(at_the_end_the_console_replaces_the_planes_without_going_dark),
        CASE(at_the_end_a_console_in_another_mode_comes_back_without_planes),
        CASE(a_stuck_crtc_comes_back_with_its_planes_and_is_not_called_meanwhile),
        CASE(a_layout_that_is_refused_at_a_restart_gives_way_to_a_plain_frame),
        CASE(probe_lists_the_planes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
