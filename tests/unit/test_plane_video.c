/*
 * Frames of videos on the YUV planes of the model of vc4. The compositor gets hand-made draw lists,
 * and each frame on screen is compared with what the renderer makes of the whole list.
 */
#include <drm_fourcc.h>
#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "kms_fixture.h"
#include "player/planes/compositor.h"
#include "render/rotation.h"
#include "unit.h"

#define SCREEN ((struct size){160, 96})
#define FULL_HD ((struct size){1920, 1080})
#define STEADY_FRAMES 80 /* more than it takes to find that a layer changes quickly */

/* In levels. The model takes the nearest sample where the renderer interpolates. */
#define CONVERSION_ERROR 3
#define SCALING_ERROR 8

/* What the next frame shows. The test changes it between frames. */
static struct shot {
    struct size screen, scene; /* upright */
    int rotation;
    enum plane_mode mode;
    int tolerance; /* or -1 if no pixels are compared */

    struct video_frame frame; /* without planes and hash */
    int number;
    bool has_alpha, is_hidden, has_mask;
    uint8_t opacity;
    struct draw_batch batch;    /* of the video; an empty clip is the whole scene */
    struct transform transform; /* likewise */

    bool has_photo, has_ticker, has_logo; /* one behind the video, and two in front */
    enum blend logo_blend;
    bool has_border, has_scaled_logo; /* in front too; the border has the size of the screen */
} shot;

static struct renderer *renderer, *reference;
static struct compositor compositor;
static struct draw_list list;
static struct picture *photo, *band, *border;
static uint8_t *samples;

/* Frames count from 1. That with `shown_count` is on screen, and later ones are queued. */
static uint32_t *expected[MAX_SURFACES + 1], *drawn_whole, *seen;
static int64_t drawn_count, shown_count, refresh;
static int refusals;
static size_t allocations; /* by the compositor, in the last frame */

static struct picture *create_pattern(struct size size, uint32_t alpha)
{
    struct bitmap bitmap = {size.width, size.height, malloc(bitmap_bytes(size))};
    assert_non_null(bitmap.pixels);
    for (int i = 0; i < size.width * size.height; i++)
        bitmap.pixels[i] = alpha << 24 | 0x30 << 16 | i % size.width << 8 | i / size.width;
    struct picture *picture = picture_create(&bitmap, rect_of_size(size), (struct point){0, 0});
    assert_non_null(picture);
    free(bitmap.pixels);
    return picture;
}

static int set_up(void **state)
{
    kms_set_up(state);
    fake_drm_use_vc4(FAKE_PI_3);
    shot = (struct shot){.screen = SCREEN,
                         .scene = SCREEN,
                         .mode = PLANES_ALL,
                         .tolerance = CONVERSION_ERROR,
                         .frame = {.size = SCREEN, .matrix = VIDEO_BT709},
                         .opacity = 255,
                         .batch = {.tint = 0xffffff, .filter = FILTER_SMOOTH},
                         .transform = TRANSFORM_IDENTITY};
    drawn_count = shown_count = refresh = refusals = 0;
    photo = create_pattern(SCREEN, 255);
    band = create_pattern((struct size){60, 12}, 160);
    border = create_pattern(SCREEN, 90);
    return 0;
}

static void stop(void)
{
    compositor_finish(&compositor);
    renderer_destroy(renderer);
    renderer_destroy(reference);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        free(expected[i]);
    free(drawn_whole);
    free(seen);
    free(samples);
}

static int tear_down(void **state)
{
    if (display)
        stop();
    draw_list_finish(&list);
    list = (struct draw_list){0};
    picture_destroy(photo);
    picture_destroy(band);
    picture_destroy(border);
    return kms_tear_down(state) || !fake_drm_planes_are_reset();
}

static void start_again(void)
{
    assert_int_equal(tear_down(NULL), 0);
    set_up(NULL);
}

static ptrdiff_t stride(void)
{
    return (ptrdiff_t)(shot.frame.size.width / VIDEO_ALIGNMENT + 1) * VIDEO_ALIGNMENT;
}

static ptrdiff_t plane_bytes(void)
{
    return stride() * (shot.frame.size.height + 1);
}

/* Opens a screen of 60 Hz. */
static void start(void)
{
    static drmModeModeInfo mode;
    const struct size size = size_rotated(shot.screen, shot.rotation);
    mode = (drmModeModeInfo){.clock = 240000,
                             .hdisplay = size.width,
                             .htotal = 2000,
                             .vdisplay = size.height,
                             .vtotal = 2000};
    fake.cards[0].connectors[0].modes = &mode;
    fake.period_ns = NS_PER_SECOND / 60;
    assert_true(create_display());
    const struct renderer_config rendering = {.scene = shot.scene,
                                              .output = size,
                                              .fit = FIT_CONTAIN,
                                              .filter = FILTER_SMOOTH,
                                              .rotation = shot.rotation,
                                              .threads = 1};
    renderer = renderer_create(&rendering, &display_error);
    reference = renderer_create(&rendering, &display_error);
    compositor_start(&compositor, display, &rendering, shot.mode);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_non_null(expected[i] = malloc(bitmap_bytes(size)));
    drawn_whole = malloc(bitmap_bytes(size));
    seen = malloc(bitmap_bytes(size));
    samples = aligned_alloc(VIDEO_ALIGNMENT, (VIDEO_PLANE_COUNT + 1) * plane_bytes());
    assert_true(renderer && reference && drawn_whole && seen && samples);
}

/* Rises and falls by one in each step, from 0 to 64. */
static int wave(int step)
{
    return abs(step % 128 - 64);
}

/* Its colours are strong and smooth, and far from those of the frames before and after. */
static struct video_frame make_frame(void)
{
    struct video_frame frame = shot.frame;
    frame.hash = shot.number;
    const int bases[] = {50 + shot.number % 4 * 30, 60, 150, 100};
    for (int part = 0; part < VIDEO_ALPHA + shot.has_alpha; part++) {
        uint8_t *plane = samples + VIDEO_ALIGNMENT + part * plane_bytes();
        const int step = part == VIDEO_U || part == VIDEO_V ? 2 : 1;
        for (int y = 0; y * step < frame.size.height; y++)
            for (int x = 0; x * step < frame.size.width; x++)
                plane[y * stride() + x] = bases[part] + wave(part == VIDEO_U   ? x
                                                             : part == VIDEO_V ? y
                                                                               : x + y) /
                                                            step;
        frame.planes[part] = plane;
        frame.strides[part] = stride();
    }
    return frame;
}

static void add_batch(struct draw_batch batch, int owner, struct picture *const *picture,
                      struct draw_item item)
{
    batch.id = draw_batch_id(owner, 0);
    batch.pictures = picture;
    batch.picture_count = 1;
    if (rect_is_empty(batch.clip))
        batch.clip = rect_of_size(shot.scene);
    struct draw_item *items = draw_list_begin_batch(&list, batch, 1);
    assert_non_null(items);
    *items = item;
    draw_list_end_batch(&list, 1);
}

static void add_video(void)
{
    static struct video_frame frame;
    static struct picture picture, *const pictures = &picture;
    frame = make_frame();
    picture = picture_of_video(&frame);
    struct draw_batch batch = shot.batch;
    if (shot.has_mask)
        batch.mask = draw_list_add_mask(&list, (struct draw_mask){.id = 1, .opacity = 128});
    add_batch(batch, 1, &pictures,
              (struct draw_item){fine_round(shot.transform.origin.x),
                                 fine_round(shot.transform.origin.y), 0, shot.opacity});
    if (!transform_is_translation(&shot.transform))
        *draw_list_add_transforms(&list, list.batches.count - 1, 1) = shot.transform;
}

static void make_list(void)
{
    const struct draw_batch moving = {.tint = 0xffffff}, still = {.tint = 0xffffff, .still = true};
    draw_list_clear(&list);
    list.background = COLOR_BLACK;
    if (shot.has_photo)
        add_batch(still, 0, &photo, (struct draw_item){.opacity = 255});
    if (!shot.is_hidden)
        add_video();
    if (shot.has_border)
        add_batch(still, 2, &border, (struct draw_item){.opacity = 255});
    if (shot.has_ticker)
        add_batch(moving, 3, &band, (struct draw_item){drawn_count % 50, 30, 0, 255});
    struct draw_batch logo = still;
    logo.blend = shot.logo_blend;
    if (shot.has_logo)
        add_batch(logo, 4, &band, (struct draw_item){15, 10, 0, 255});
    if (shot.has_scaled_logo) {
        logo.filter = FILTER_SMOOTH;
        logo.clip = (struct rect){0, 0, SCREEN.width, 24};
        add_batch(logo, 5, &band, (struct draw_item){.opacity = 255});
        *draw_list_add_transforms(&list, list.batches.count - 1, 1) =
            transform_scale_turn(2 * FIXED_ONE, 2 * FIXED_ONE, 0);
    }
}

static void expect_the_shown_frame(void)
{
    if (shown_count == 0 || shot.tolerance < 0)
        return;
    const uint32_t *wanted = expected[shown_count % COUNT_OF(expected)];
    const struct size size = display->info.size;
    fake_drm_compose(seen);
    for (int i = 0; i < size.width * size.height; i++)
        for (int shift = 0; shift < 24; shift += 8)
            if (abs((int)(seen[i] >> shift & 255) - (int)(wanted[i] >> shift & 255)) >
                shot.tolerance)
                fail_msg("in frame %d on %d planes, pixel %d, %d is %08x and not %08x",
                         (int)shown_count, fake.planes_on, i % size.width, i / size.width, seen[i],
                         wanted[i]);
}

static void await_frame(void)
{
    enum display_event_kind kind;
    while ((kind = display->ops->next_event(display, &display_error).kind) == DISPLAY_QUIET)
        assert_true(fake_drm_sleep());
    if (kind == DISPLAY_REFUSED) {
        compositor_refused(&compositor);
        drawn_count = shown_count;
        refusals++;
    } else {
        assert_int_equal(kind, DISPLAY_SHOWN);
        shown_count++;
    }
    expect_the_shown_frame();
}

/* Queues a frame as early as it can, so that as many buffers as possible are busy. */
static void draw(void)
{
    static const struct draw_list no_overlay;
    const struct surface *surface;
    while (!(surface = display->ops->acquire(display)))
        await_frame();
    make_list();
    drawn_count++;
    if (shot.tolerance >= 0) {
        const struct size size = surface->size;
        const struct surface whole = {.pixels = (uint8_t *)drawn_whole,
                                      .size = size,
                                      .pitch_bytes = size.width * sizeof(color)};
        assert_true(renderer_draw(reference, &list, &no_overlay, &whole, &(struct damage){0},
                                  &display_error));
        memcpy(expected[drawn_count % COUNT_OF(expected)], whole.pixels, bitmap_bytes(size));
    }
    allocations_reset();
    assert_true(compositor_draw(&compositor, renderer, &(struct scene_frame){.list = &list},
                                &no_overlay, surface, &display_error));
    assert_true(compositor_present(&compositor, ++refresh, &display_error));
    allocations = allocations_count();
    expect_the_shown_frame();
}

/* Draws new frames of the video, and waits until the last is on screen. */
static void play(int count)
{
    for (int i = 0; i < count; i++) {
        shot.number++;
        draw();
    }
    while (shown_count < drawn_count)
        await_frame();
}

static void expect_planes(int all, int yuv)
{
    assert_int_equal(fake.planes_on, all);
    assert_int_equal(fake.yuv_planes_on, yuv);
}

/* Each frame writes the video's samples and nothing else, and allocates nothing. */
static void expect_only_copies(void)
{
    play(8);
    const int buffers = fake.buffers_created, tests = fake.test_commits;
    const int width = (shot.frame.size.width + 1) / 2, height = (shot.frame.size.height + 1) / 2;
    for (int i = 0; i < STEADY_FRAMES; i++) {
        shot.number++;
        draw();
        assert_int_equal(compositor.bytes_written, 6 * width * height);
        assert_int_equal(allocations, 0);
    }
    play(0);
    assert_int_equal(fake.buffers_created, buffers);
    assert_int_equal(fake.test_commits, tests);
}

static void place_video(struct rect place)
{
    shot.transform = transform_translation(fine_point_of((struct point){place.x, place.y}));
    shot.transform.xx = place.width * FIXED_ONE / shot.frame.size.width;
    shot.transform.yy = place.height * FIXED_ONE / shot.frame.size.height;
}

static int red_of(uint32_t pixel)
{
    return pixel >> 16 & 255;
}

static void use_a_window(void)
{
    shot.frame.size = (struct size){80, 48};
    shot.has_photo = true;
    place_video((struct rect){33, 17, 80, 48});
}

TEST(a_full_screen_video_is_only_copied_into_three_buffers)
{
    start();
    const int buffers = fake.buffers;
    expect_only_copies();
    expect_planes(2, 1);
    assert_int_equal(fake.fourcc, DRM_FORMAT_YUV420);
    assert_in_range(fake.buffers - buffers, 2, 3);
}

TEST(a_ticker_and_a_logo_go_on_overlays_above_the_video)
{
    shot.has_ticker = shot.has_logo = true;
    start();
    expect_only_copies();
    expect_planes(4, 1);
}

TEST(a_border_of_the_screens_size_goes_on_an_overlay_above_the_video)
{
    shot.has_border = shot.has_logo = true;
    start();
    expect_only_copies();
    expect_planes(4, 1);
}

TEST(a_still_logo_above_the_video_is_scaled_by_its_plane)
{
    shot.has_scaled_logo = true;
    shot.tolerance = -1; /* only the renderer gives it soft edges */
    start();
    expect_only_copies();
    expect_planes(3, 1);
    fake_drm_compose(seen);
    const uint32_t *below = seen + (ptrdiff_t)24 * SCREEN.width, *last_row = below - SCREEN.width;
    assert_true(red_of(last_row[119]) + 20 < red_of(below[119]));
    assert_true(abs(red_of(last_row[120]) - red_of(below[120])) <= CONVERSION_ERROR);
}

TEST(a_window_of_video_lies_over_a_still_picture)
{
    use_a_window();
    start();
    expect_only_copies();
    expect_planes(2, 1);
}

TEST(each_matrix_and_range_is_shown_in_both_formats)
{
    for (int is_nv12 = 0; is_nv12 < 2; is_nv12++) {
        start_again();
        fake.no_yuv420 = is_nv12;
        start();
        for (int i = 0; i < 4; i++) {
            shot.frame.matrix = i % 2 ? VIDEO_BT601 : VIDEO_BT709;
            shot.frame.is_full_range = i / 2;
            play(2);
            expect_planes(2, 1);
        }
        assert_int_equal(fake.fourcc, is_nv12 ? DRM_FORMAT_NV12 : DRM_FORMAT_YUV420);
    }
}

TEST(a_frame_that_has_not_changed_is_not_copied_again)
{
    use_a_window();
    shot.batch.still = true;
    start();
    play(4);
    for (int x = -9; x < 9; x++) {
        place_video((struct rect){2 * x, 7, 80, 48});
        draw();
        assert_int_equal(compositor.bytes_written, 0);
    }
    play(0);
    expect_planes(2, 1);
}

TEST(odd_sizes_and_odd_crops_are_shown)
{
    for (int i = 0; i < 8; i++) {
        start_again();
        fake.no_yuv420 = i / 4;
        shot.frame.size = (struct size){70 + i % 2, 40 + i / 2 % 2};
        shot.has_photo = true;
        shot.tolerance = SCALING_ERROR;
        start();
        for (int cut = 0; cut < 4; cut++) {
            place_video(
                (struct rect){-cut, -cut / 2, shot.frame.size.width, shot.frame.size.height});
            play(1);
            expect_planes(2, 1);
        }
    }
}

TEST(the_plane_scales_and_crops_a_video_that_covers_its_clip)
{
    static const struct size sizes[] = {{90, 50}, {333, 201}};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        start_again();
        shot.frame.size = sizes[i / 2];
        shot.rotation = i % 2 * 180;
        shot.has_photo = shot.has_logo = true;
        shot.tolerance = SCALING_ERROR;
        shot.batch.clip = (struct rect){11, 5, 120, 80};
        place_video((struct rect){-20, -3, 180, 100});
        start();
        play(4);
        expect_planes(3, 1);
    }
}

TEST(a_fitted_scene_keeps_its_video_on_a_plane)
{
    shot.scene = shot.frame.size = (struct size){64, 48};
    shot.tolerance = SCALING_ERROR;
    start();
    expect_only_copies();
    expect_planes(2, 1);
    shot.is_hidden = shot.has_photo = true;
    play(2);
    expect_planes(1, 0);
}

TEST(the_plane_fades_a_video)
{
    use_a_window();
    start();
    for (int opacity = 255; opacity > 0; opacity -= 50) {
        shot.opacity = opacity;
        play(1);
        expect_planes(2, 1);
    }
}

enum change {
    ALPHA,
    TINT,
    MASK,
    ANGLE,
    QUARTER_TURN,
    FLIP,
    BLEND,
    OPACITY,
    BLENDED_LOGO,
    CHANGE_COUNT,
};

static void apply(enum change change)
{
    const struct fine_point origin = fine_point_of((struct point){90, 10});
    shot.has_alpha = change == ALPHA;
    shot.batch.tint = change == TINT ? 0xff8040 : 0xffffff;
    shot.has_mask = change == MASK;
    if (change == ANGLE || change == QUARTER_TURN || change == FLIP) {
        const uint32_t angle = change == ANGLE ? 1 << 27 : (change == QUARTER_TURN) << 30;
        shot.transform =
            transform_scale_turn(change == FLIP ? -FIXED_ONE : FIXED_ONE, FIXED_ONE, angle);
        shot.transform.origin = origin;
    }
    shot.batch.blend = change == BLEND ? BLEND_ADD : BLEND_NORMAL;
    shot.opacity = change == OPACITY ? 100 : 255;
    shot.logo_blend = change == BLENDED_LOGO ? BLEND_ADD : BLEND_NORMAL;
}

TEST(what_a_plane_cannot_do_goes_to_software_and_back_without_a_wrong_frame)
{
    for (enum change change = 0; change < CHANGE_COUNT; change++) {
        start_again();
        fake.no_alpha = true;
        use_a_window();
        shot.has_logo = true;
        start();
        play(3);
        expect_planes(3, 1);
        const struct shot before = shot;
        apply(change);
        play(3);
        expect_planes(1, 0);
        shot = before;
        shot.number += 3;
        play(BACKOFF_FIRST_FRAMES - 6);
        expect_planes(1, 0);
        play(6);
        expect_planes(3, 1);
    }
}

static void expect_software(void)
{
    start();
    play(4);
    expect_planes(1, 0);
    start_again();
}

TEST(auto_and_cards_that_cannot_show_it_draw_a_video_in_software)
{
    use_a_window();
    shot.mode = PLANES_AUTO;
    expect_software();
    shot.rotation = 90;
    expect_software();
    shot.rotation = 180;
    fake.no_rotation = true;
    expect_software();
    fake.no_yuv420 = fake.no_nv12 = true;
    expect_software();
    fake.no_color_properties = true;
    expect_software();
    fake.max_side = SCREEN.width;
    shot.frame.size.width++;
    expect_software();
    fake.overlay_count = 1;
    shot.has_logo = true;
    expect_software();
    fake.max_planes = 1;
    expect_software();
}

TEST(a_driver_that_refuses_an_odd_crop_is_asked_first)
{
    fake.no_odd_yuv = true;
    start();
    play(2);
    expect_planes(2, 1);
    place_video((struct rect){-1, 0, SCREEN.width, SCREEN.height});
    play(2);
    expect_planes(1, 0);
    assert_int_equal(refusals, 0);
}

TEST(a_refused_commit_is_followed_by_software)
{
    shot.has_ticker = true;
    start();
    play(4);
    fake.refused_commits = 1;
    play(6);
    assert_int_equal(refusals, 1);
    expect_planes(1, 0);
    play(BACKOFF_FIRST_FRAMES);
    expect_planes(3, 1);
}

TEST(without_memory_for_its_buffers_a_video_is_drawn_in_software)
{
    for (int spare = 0; spare < 2; spare++) {
        start_again();
        start();
        fake.buffer_limit = fake.buffers + spare;
        play(6);
        expect_planes(1, 0);
    }
}

TEST(a_pi_3_shows_1080p_with_a_ticker_in_a_scene_of_any_size)
{
    static const struct size scenes[] = {{1920, 1080}, {1280, 720}};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        start_again();
        shot.screen = FULL_HD;
        shot.scene = shot.frame.size = scenes[i];
        shot.has_ticker = shot.has_logo = true;
        shot.tolerance = -1;
        start();
        play(2);
        expect_planes(4, 1);
    }
}

/* A frame takes 3.1 MB, and a refresh may read 22.4 MB. The Pi 4's driver has no limit. */
TEST(a_video_that_shrinks_too_far_is_over_the_bandwidth_budget)
{
    fake_drm_use_vc4(FAKE_PI_4);
    shot.screen = shot.scene = (struct size){320, 180};
    shot.frame.size = FULL_HD;
    shot.tolerance = -1;
    start();
    place_video((struct rect){0, 0, 280, 155}); /* 7 rows for one */
    play(3);
    expect_planes(2, 1);
    place_video((struct rect){0, 0, 280, 154}); /* 8 */
    play(1);
    expect_planes(1, 0);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_full_screen_video_is_only_copied_into_three_buffers),
        CASE(a_ticker_and_a_logo_go_on_overlays_above_the_video),
        CASE(a_border_of_the_screens_size_goes_on_an_overlay_above_the_video),
        CASE(a_still_logo_above_the_video_is_scaled_by_its_plane),
        CASE(a_window_of_video_lies_over_a_still_picture),
        CASE(each_matrix_and_range_is_shown_in_both_formats),
        CASE(a_frame_that_has_not_changed_is_not_copied_again),
        CASE(odd_sizes_and_odd_crops_are_shown),
        CASE(the_plane_scales_and_crops_a_video_that_covers_its_clip),
        CASE(a_fitted_scene_keeps_its_video_on_a_plane),
        CASE(the_plane_fades_a_video),
        CASE(what_a_plane_cannot_do_goes_to_software_and_back_without_a_wrong_frame),
        CASE(auto_and_cards_that_cannot_show_it_draw_a_video_in_software),
        CASE(a_driver_that_refuses_an_odd_crop_is_asked_first),
        CASE(a_refused_commit_is_followed_by_software),
        CASE(without_memory_for_its_buffers_a_video_is_drawn_in_software),
        CASE(a_pi_3_shows_1080p_with_a_ticker_in_a_scene_of_any_size),
        CASE(a_video_that_shrinks_too_far_is_over_the_bandwidth_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
