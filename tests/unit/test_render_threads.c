/* Also runs under ThreadSanitizer. */
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "allocations.h"
#include "render/bins.h"
#include "render/thread_pool.h"
#include "render_fixture.h"
#include "unit.h"
#include "world_fixture.h"

/* Enough to wake every thread, in the backdrop's pass and in the scene's. */
#define ITEMS 2500
#define FRAMES 3

static void scatter(struct render_fixture *fixture, struct random *random, size_t first)
{
    for (size_t i = first; i < fixture->scene.items.count; i++) {
        struct draw_item *item = &fixture->scene.items.items[i];
        item->x = random_between(random, -8, fixture->setup.scene.width);
        item->y = random_between(random, -8, fixture->setup.scene.height);
        item->picture = i % ART_KINDS;
    }
    for (size_t i = 0; i < fixture->scene.transforms.count; i++) {
        struct transform *transform = &fixture->scene.transforms.items[i];
        fixed scale = random_between(random, FIXED_ONE / 4, 2 * FIXED_ONE);
        *transform = transform_scale_turn(scale, scale, random_next(random));
        transform->origin.x = random_between(random, 0, fixed_from_int(fixture->setup.scene.width));
        transform->origin.y =
            random_between(random, 0, fixed_from_int(fixture->setup.scene.height));
    }
}

static void check_frames(struct renderer_config setup, enum pixel_format format)
{
    struct random *random = &(struct random){1};
    struct render_fixture fixture;
    fixture_init_format(&fixture, setup, 0, format);
    assert_int_equal(renderer_stats(fixture.renderer).threads, setup.threads);
    for (int art = 0; art < ART_KINDS; art++)
        fixture_set_picture(&fixture, art, random_bitmap(random, (struct size){14, 11}, art),
                            (struct point){0, 0});
    fixture_add_batch(&fixture, &fixture.scene, ITEMS);
    fixture_add_batch(&fixture, &fixture.scene, ITEMS);
    fixture.scene.batches.items[0].still = true;
    struct draw_mask mask = {.opacity = 200,
                             .has_shape = true,
                             .rect = {0, -300, 900, 500},
                             .transform = transform_scale_turn(FIXED_ONE, FIXED_ONE, 1 << 28)};
    for (int blend = BLEND_NORMAL; blend <= BLEND_MULTIPLY; blend++) {
        fixture_add_batch(&fixture, &fixture.scene, ITEMS / 10);
        struct draw_batch *batch = &fixture.scene.batches.items[fixture.scene.batches.count - 1];
        batch->blend = blend;
        batch->mask = mask.parent = draw_list_add_mask(&fixture.scene, mask);
    }
    for (int joined = 0; joined < 2; joined++) {
        fixture_add_batch(&fixture, &fixture.scene, ITEMS / 25);
        fixture_transform_batch(&fixture.scene, FILTER_SMOOTH);
        fixture.scene.batches.items[fixture.scene.batches.count - 1].joined = joined;
    }
    scatter(&fixture, random, 0);
    fixture_check(&fixture, 0);

    for (int frame = 1; frame <= FRAMES; frame++) {
        scatter(&fixture, random, ITEMS);
        allocations_reset();
        fixture_draw(&fixture, frame % 2);
    }
    assert_int_equal(allocations_count(), 0);
    struct bitmap expected = fixture_reference(&fixture);
    fixture_assert_surface(&fixture, FRAMES % 2, &expected);
    free(expected.pixels);
    fixture_finish(&fixture);
}

TEST(any_number_of_threads_draws_the_reference_with_no_allocation)
{
    for (int threads = 2; threads <= 4; threads += 2) {
        struct renderer_config plain = unscaled((struct size){500, 300});
        plain.threads = threads;
        check_frames(plain, FORMAT_XRGB8888);

        struct renderer_config rotated = plain;
        rotated.output = size_rotated(plain.output, 90);
        rotated.rotation = 90;
        check_frames(rotated, FORMAT_RGB565);
    }
}

TEST(several_threads_scale_a_scene_as_one_does)
{
    struct renderer_config shrunk = {{1100, 600}, {1000, 590}, FIT_STRETCH, .threads = 3};
    check_frames(shrunk, FORMAT_XRGB8888);
}

/* There are enough items that several threads bin them, and that they share footprints. */
TEST(threads_that_share_pages_of_items_miss_no_change)
{
    enum {
        FEW = 77, /* so that the second batch starts inside a word and inside a group */
        MANY = 140000
    };
    struct random *random = &(struct random){2};
    struct renderer_config setup = unscaled((struct size){900, 700});
    setup.threads = 3;
    struct render_fixture fixture;
    fixture_init(&fixture, setup, 0);
    for (int art = 0; art < ART_KINDS; art++)
        fixture_set_picture(&fixture, art, random_bitmap(random, (struct size){2, 2}, art),
                            (struct point){0, 0});
    fixture_add_batch(&fixture, &fixture.scene, FEW);
    fixture_add_batch(&fixture, &fixture.scene, MANY);
    scatter(&fixture, random, 0);
    fixture_check(&fixture, 0);

    static const size_t moved[] = {FEW - 1, FEW, PAGE_ITEMS - 1, PAGE_ITEMS, FEW + MANY - 1};
    for (size_t i = 0; i < COUNT_OF(moved); i++)
        fixture.scene.items.items[moved[i]] =
            (struct draw_item){10 + 90 * i, 50 * i, .opacity = 255};
    fixture_check(&fixture, 0);
    fixture.scene.batches.items[0].count--;
    fixture_check(&fixture, 0);
    fixture_finish(&fixture);
}

struct counting_runner {
    struct task_runner base;
    struct thread_pool pool;
    int runs;
};

static void run_and_count(struct task_runner *base, int threads, shared_task *task, void *context)
{
    struct counting_runner *runner = (struct counting_runner *)base;
    runner->runs++;
    runner->pool.runner.run(&runner->pool.runner, threads, task, context);
}

static void start_crowd(struct world_fixture *fixture, enum edge edge, int speed)
{
    world_fixture_init(fixture);
    struct layer_plan *layer = world_fixture_add_group(fixture);
    struct group_plan *group = group_of(layer);
    layer->placement.random = true;
    group->count = group->max = 100003;
    group->edge = edge;
    group->velocity = (struct velocity){{0, speed}, {.divisor = 1}};
    world_fixture_start(fixture, (struct ratio){60, 1});
}

TEST(threads_place_a_large_group_as_one_does)
{
    static const struct {
        enum edge edge;
        int speed;
    } crowds[] = {{EDGE_BOUNCE, 70}, {EDGE_BOUNCE, 0}, {EDGE_WRAP, -70}, {EDGE_NONE, 70}};
    struct counting_runner runner = {.base = {run_and_count}};
    thread_pool_init(&runner.pool, 3);
    for (size_t i = 0; i < COUNT_OF(crowds); i++) {
        struct world_fixture alone, shared;
        start_crowd(&alone, crowds[i].edge, crowds[i].speed);
        start_crowd(&shared, crowds[i].edge, crowds[i].speed);
        shared.list.runner = &runner.base;
        world_fixture_draw_at(&alone, SECOND);
        world_fixture_draw_at(&shared, SECOND);
        assert_int_equal(runner.runs, i + 1);
        assert_same_picture(&alone, &shared);
        assert_true(world_steady_until(alone.world) == world_steady_until(shared.world));
        world_fixture_finish(&alone);
        world_fixture_finish(&shared);
    }
    thread_pool_finish(&runner.pool);
}

static int default_threads(void)
{
    struct thread_pool pool;
    thread_pool_init(&pool, 0);
    int size = pool.size;
    thread_pool_finish(&pool);
    return size;
}

TEST(by_default_there_is_a_thread_for_each_core_that_may_be_used)
{
    cpu_set_t all, some;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&some);
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &all))
            continue;
        CPU_SET(core, &some);
        assert_int_equal(sched_setaffinity(0, sizeof some, &some), 0);
        assert_int_equal(default_threads(), min64(CPU_COUNT(&some), 4));
    }
}

struct rendezvous {
    pthread_barrier_t barrier;
    atomic_uint present;
};

static void join_rendezvous(void *context, int thread)
{
    struct rendezvous *rendezvous = context;
    rendezvous->present |= 1u << thread;
    pthread_barrier_wait(&rendezvous->barrier);
}

TEST(a_pool_works_on_as_many_threads_at_once_as_it_is_asked_to)
{
    struct thread_pool pool;
    thread_pool_init(&pool, 4);
    for (int threads = 1; threads <= 4; threads++) {
        struct rendezvous rendezvous = {.present = 0};
        pthread_barrier_init(&rendezvous.barrier, NULL, threads);
        thread_pool_run(&pool, threads, join_rendezvous, &rendezvous);
        assert_int_equal(__builtin_popcount(rendezvous.present), threads);
        pthread_barrier_destroy(&rendezvous.barrier);
    }
    thread_pool_finish(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_draws_the_reference_with_no_allocation),
        cmocka_unit_test(several_threads_scale_a_scene_as_one_does),
        cmocka_unit_test(threads_that_share_pages_of_items_miss_no_change),
        cmocka_unit_test(threads_place_a_large_group_as_one_does),
        cmocka_unit_test(by_default_there_is_a_thread_for_each_core_that_may_be_used),
        cmocka_unit_test(a_pool_works_on_as_many_threads_at_once_as_it_is_asked_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
