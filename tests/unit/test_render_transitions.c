/* Frames with several scenes. Also runs under ThreadSanitizer. */
#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "render_fixture.h"
#include "unit.h"

/* Each scene is a fixture that serves only as its list and its reference. */
struct rig {
    struct render_fixture screen; /* has the renderer under test, the surfaces and the overlay */
    struct render_fixture *scenes[MAX_SCENES];
    struct scene_frame frames[MAX_SCENES];
    int count;
    struct random random;
};

static int between(struct rig *rig, int low, int high)
{
    return random_between(&rig->random, low, high);
}

static void move_item(struct rig *rig, struct draw_item *item, struct size area)
{
    item->x = between(rig, -10, area.width);
    item->y = between(rig, -10, area.height);
}

/* Still batches that are worth a backdrop, and a sprite in front. */
static struct render_fixture *create_scene(struct rig *rig, struct renderer_config setup)
{
    struct render_fixture *scene = malloc(sizeof *scene);
    assert_non_null(scene);
    fixture_init(scene, setup, 0);
    scene->scene.background = COLOR_BLACK | between(rig, 0, 0xffffff);
    fixture_set_picture(scene, 0, random_bitmap(&rig->random, (struct size){20, 15}, ART_SOFT),
                        (struct point){0, 0});
    fixture_set_picture(scene, 1, random_bitmap(&rig->random, setup.scene, ART_SOFT),
                        (struct point){0, 0});
    fixture_add_batch(scene, &scene->scene, 1)->picture = 1;
    scene->scene.batches.items[0].still = true;
    move_item(rig, fixture_add_batch(scene, &scene->scene, 1), setup.scene);
    return scene;
}

static void forget_scenes(struct rig *rig, int kept)
{
    for (; rig->count > kept; rig->count--) {
        fixture_finish(rig->scenes[0]);
        free(rig->scenes[0]);
        memmove(rig->scenes, rig->scenes + 1, (rig->count - 1) * sizeof rig->scenes[0]);
        memmove(rig->frames, rig->frames + 1, (rig->count - 1) * sizeof rig->frames[0]);
    }
}

static void remember_scene(struct rig *rig, struct renderer_config setup, enum transition_kind kind)
{
    forget_scenes(rig, MAX_SCENES - 1);
    struct render_fixture *scene = rig->scenes[rig->count] = create_scene(rig, setup);
    rig->frames[rig->count++] = (struct scene_frame){&scene->scene, kind, 0};
}

static void add_scene(struct rig *rig, struct renderer_config setup, enum transition_kind kind)
{
    struct error error;
    assert_true(
        renderer_add_scene(rig->screen.renderer, setup.scene, setup.fit, setup.filter, &error));
    remember_scene(rig, setup, kind);
}

static void keep_scenes(struct rig *rig, int count)
{
    renderer_keep_scenes(rig->screen.renderer, count);
    forget_scenes(rig, count);
}

static void rig_init(struct rig *rig, struct size size, int rotation, int threads,
                     enum pixel_format format)
{
    struct renderer_config setup = unscaled(size);
    setup.output = size_rotated(size, rotation);
    setup.rotation = rotation;
    setup.threads = threads;
    fixture_init_format(&rig->screen, setup, 0, format);
    fixture_add_batch(&rig->screen, &rig->screen.scene, 1)->picture = 1;
    fixture_set_picture(&rig->screen, 0,
                        random_bitmap(&rig->random, (struct size){30, 9}, ART_SOFT),
                        (struct point){0, 0});
    remember_scene(rig, unscaled(size), TRANSITION_FADE);
}

static void rig_finish(struct rig *rig)
{
    forget_scenes(rig, 0);
    fixture_finish(&rig->screen);
}

static color faded(color from, color to, int level)
{
    color mixed = 0;
    for (int shift = 0; shift < 32; shift += 8)
        mixed |=
            (((from >> shift & 0xff) * (255 - level) + (to >> shift & 0xff) * level + 127) / 255)
            << shift;
    return mixed;
}

/* One pixel of a transition, by the manual's words. */
static color expected_pixel(const struct bitmap *old, const struct bitmap *new,
                            struct scene_frame frame, int x, int y)
{
    double progress = (double)frame.progress / FIXED_ONE;
    if (frame.kind == TRANSITION_FADE)
        return faded(bitmap_row(old, y)[x], bitmap_row(new, y)[x], (int)(progress * 255 + 0.5));
    int direction = (frame.kind - TRANSITION_SLIDE_LEFT) % 4; /* left, right, up, down */
    int length = direction < 2 ? old->width : old->height, *along = direction < 2 ? &x : &y;
    int distance = (int)(progress * length + 0.5);
    int source = *along + (direction % 2 ? -distance : distance);
    if (frame.kind < TRANSITION_WIPE_LEFT)
        *along = (source + length) % length;
    return bitmap_row(source >= 0 && source < length ? old : new, y)[x];
}

static struct bitmap expected_frame(struct rig *rig)
{
    struct bitmap old = fixture_reference(rig->scenes[0]);
    for (int i = 1; i < rig->count; i++) {
        struct bitmap new = fixture_reference(rig->scenes[i]), mixed = old;
        mixed.pixels = calloc((size_t)old.width * old.height, sizeof(color));
        assert_non_null(mixed.pixels);
        for (int y = 0; y < old.height; y++)
            for (int x = 0; x < old.width; x++)
                bitmap_row(&mixed, y)[x] = expected_pixel(&old, &new, rig->frames[i], x, y);
        free(old.pixels);
        free(new.pixels);
        old = mixed;
    }
    fixture_set_picture(&rig->screen, 1, old, (struct point){0, 0});
    return fixture_reference(&rig->screen);
}

static bool try_draw(struct rig *rig, int surface)
{
    struct render_fixture *screen = &rig->screen;
    return renderer_draw_scenes(screen->renderer, rig->frames, &screen->overlay,
                                &screen->surfaces[surface], &screen->damage, &(struct error){0});
}

/* Returns the bytes written. */
static uint64_t draw(struct rig *rig, int surface)
{
    uint64_t before = renderer_stats(rig->screen.renderer).bytes_written;
    assert_true(try_draw(rig, surface));
    return renderer_stats(rig->screen.renderer).bytes_written - before;
}

static void check(struct rig *rig, int surface)
{
    draw(rig, surface);
    struct bitmap expected = expected_frame(rig);
    fixture_assert_surface(&rig->screen, surface, &expected);
    free(expected.pixels);
}

static void add_random_scene(struct rig *rig)
{
    struct renderer_config setup = unscaled(fixture_upright_size(&rig->screen));
    if (between(rig, 0, 1)) {
        setup.scene = (struct size){between(rig, 20, 200), between(rig, 20, 120)};
        setup.fit = between(rig, FIT_CONTAIN, FIT_CENTER);
        setup.filter = between(rig, FILTER_SMOOTH, FILTER_NEAREST);
    }
    add_scene(rig, setup, between(rig, 0, TRANSITION_KIND_COUNT - 1));
}

static void change_something(struct rig *rig)
{
    struct render_fixture *screen = &rig->screen;
    int index = between(rig, 0, rig->count - 1), choice = between(rig, 0, 11);
    struct render_fixture *scene = rig->scenes[index];
    if (choice < 2) {
        add_random_scene(rig);
    } else if (choice == 2) {
        keep_scenes(rig, index + 1);
    } else if (choice < 6) {
        move_item(rig, &scene->scene.items.items[choice > 3], scene->setup.scene);
    } else if (choice == 6) {
        draw_list_clear(&screen->overlay);
        if (between(rig, 0, 3))
            move_item(rig, fixture_add_batch(screen, &screen->overlay, 1), screen->setup.scene);
    } else {
        rig->frames[index].progress = clamp64(between(rig, -5000, 70000), 0, FIXED_ONE);
    }
}

TEST(random_transitions_drawn_with_damage_equal_a_mix_of_whole_pictures)
{
    for (int seed = 0; seed < 32; seed++) {
        struct rig rig = {.random = {seed}};
        rig_init(&rig, (struct size){between(&rig, 60, 200), between(&rig, 30, 100)}, seed % 4 * 90,
                 1, seed / 4 % 2 ? FORMAT_RGB565 : FORMAT_XRGB8888);
        for (int frame = 0; frame < 30; frame++) {
            for (int changes = between(&rig, 1, 4); changes > 0; changes--)
                change_something(&rig);
            check(&rig, between(&rig, 0, seed % MAX_SURFACES));
        }
        rig_finish(&rig);
    }
}

/* Makes the scene's last batch an opaque picture, and perhaps spoils it as a plain copy. */
static void cover_with_photo(struct rig *rig, struct render_fixture *scene)
{
    struct size size = {between(rig, 200, 330), between(rig, 70, 120)};
    int flaw = between(rig, 0, 15);
    enum art art = flaw == 0 ? ART_KEYED : flaw == 1 ? ART_TRANSLUCENT : ART_OPAQUE;
    fixture_set_picture(scene, 2, random_bitmap(&rig->random, size, art), (struct point){-3, -2});
    struct draw_item *items = fixture_add_batch(scene, &scene->scene, 3);
    struct draw_batch *batch = &scene->scene.batches.items[scene->scene.batches.count - 1];
    items[0] = (struct draw_item){.picture = 2, .opacity = flaw == 2 ? 200 : 0xff};
    items[1] = items[0];
    items[1].x = between(rig, 0, 4) * 64;
    move_item(rig, &items[2], scene->setup.scene);
    batch->tint = flaw == 3 ? 0x80ffff : 0xffffff;
    batch->clip.width -= flaw == 4 ? 100 : 0;
}

TEST(a_fade_between_photos_is_the_same_mix_in_every_tier)
{
    static const char *const tiers[] = {"c", "sse2", "neon", "avx2"};
    for (int seed = 0; seed < 96; seed++) {
        struct rig rig = {.random = {seed}};
        struct size size = {seed % 3 ? 320 : 301, between(&rig, 60, 100)};
        rig_init(&rig, size, seed % 11 == 0 ? 180 : 0, 1,
                 seed % 13 == 0 ? FORMAT_RGB565 : FORMAT_XRGB8888);
        rig.screen.setup.cpu = tiers[seed % COUNT_OF(tiers)];
        renderer_destroy(rig.screen.renderer);
        rig.screen.renderer = renderer_create(&rig.screen.setup, &(struct error){0});
        assert_non_null(rig.screen.renderer);
        move_item(&rig, fixture_add_batch(&rig.screen, &rig.screen.overlay, 1), size);
        for (int i = seed % 7 == 0 ? 2 : 1; i > 0; i--)
            add_scene(&rig, unscaled(size), TRANSITION_FADE);
        for (int i = 0; i < rig.count; i++) {
            cover_with_photo(&rig, rig.scenes[i]);
            rig.frames[i].progress = between(&rig, 0, FIXED_ONE);
        }
        check(&rig, 0);
        rig_finish(&rig);
    }
}

TEST(several_threads_draw_each_kind_with_no_allocation)
{
    const struct size size = {1000, 540};
    struct rig rig = {.random = {1}};
    rig_init(&rig, size, 0, 3, FORMAT_XRGB8888);
    add_scene(&rig, (struct renderer_config){{1100, 100}, size, .fit = FIT_CONTAIN}, 0);
    draw(&rig, 0);
    draw(&rig, 0);
    for (enum transition_kind kind = 0; kind < TRANSITION_KIND_COUNT; kind++) {
        rig.frames[1].kind = kind;
        rig.frames[1].progress = 20000 + 1000 * kind;
        allocations_reset();
        draw(&rig, 0);
        assert_int_equal(allocations_count(), 0);
        if (kind <= TRANSITION_SLIDE_LEFT)
            check(&rig, 0);
    }
    rig_finish(&rig);
}

TEST(a_wipe_writes_only_the_strip_that_its_edge_has_crossed)
{
    const struct size size = {512, 256};
    struct rig rig = {.random = {2}};
    rig_init(&rig, size, 0, 1, FORMAT_XRGB8888);
    draw(&rig, 0);
    for (enum transition_kind kind = TRANSITION_WIPE_LEFT; kind <= TRANSITION_WIPE_DOWN; kind++) {
        add_scene(&rig, unscaled(size), kind);
        assert_int_equal(draw(&rig, 0), 0);
        for (int step = 1; step <= 8; step++) {
            rig.frames[1].progress = step * FIXED_ONE / 8;
            if (step == 8)
                keep_scenes(&rig, 1);
            assert_int_equal(draw(&rig, 0), 512 * 256 * 4 / 8);
            assert_int_equal(rig.screen.damage.count, 1);
            struct rect damage = rig.screen.damage.rects[0];
            assert_int_equal(damage.width * damage.height, 512 * 256 / 8);
        }
        check(&rig, 0);
    }
    rig_finish(&rig);
}

TEST(a_slow_fade_writes_nothing_between_two_levels)
{
    struct rig rig = {.random = {3}};
    rig_init(&rig, (struct size){128, 64}, 0, 1, FORMAT_XRGB8888);
    add_scene(&rig, unscaled((struct size){128, 64}), TRANSITION_FADE);
    rig.frames[1].progress = FIXED_ONE / 5;
    assert_int_equal(draw(&rig, 0), 128 * 64 * 4);
    rig.frames[1].progress += 10;
    assert_int_equal(draw(&rig, 0), 0);
    rig_finish(&rig);
}

TEST(a_transition_is_right_whichever_allocation_failed_before)
{
    const struct renderer_config fitted = {{150, 90}, {100, 60}, .fit = FIT_CONTAIN};
    bool refused = true;
    for (size_t n = 1; refused; n++) {
        struct rig rig = {.random = {4}};
        rig_init(&rig, fitted.output, 0, 1, FORMAT_XRGB8888);
        fixture_add_batch(&rig.screen, &rig.screen.overlay, 1);
        draw(&rig, 0);
        remember_scene(&rig, fitted, TRANSITION_WIPE_UP);
        rig.frames[1].progress = FIXED_ONE / 2;

        allocations_fail_nth(n);
        bool added = renderer_add_scene(rig.screen.renderer, fitted.scene, fitted.fit,
                                        fitted.filter, &(struct error){0});
        bool drawn = added && try_draw(&rig, 0);
        refused = allocations_failed();
        assert_true(refused || (drawn && n > 1));
        allocations_reset();
        rig.count = added ? 2 : 1;
        check(&rig, 0);
        rig.count = 2;
        rig_finish(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_transitions_drawn_with_damage_equal_a_mix_of_whole_pictures),
        cmocka_unit_test(a_fade_between_photos_is_the_same_mix_in_every_tier),
        cmocka_unit_test(several_threads_draw_each_kind_with_no_allocation),
        cmocka_unit_test(a_wipe_writes_only_the_strip_that_its_edge_has_crossed),
        cmocka_unit_test(a_slow_fade_writes_nothing_between_two_levels),
        cmocka_unit_test(a_transition_is_right_whichever_allocation_failed_before),
    };
#ifdef __SANITIZE_THREAD__
    cmocka_set_test_filter("several_threads_*"); /* the others have one thread, and are slow here */
#endif
    return cmocka_run_group_tests(tests, NULL, NULL);
}
