/* Collisions of many sprites. Work is measured by the calls that world_advance() needs. */
#include "unit.h"

#include "engine/contact.h"
#include "engine/work.h"
#include "world_fixture.h"

#define TICK (SECOND / 120)

enum {
    MOVERS,
    WALLS,
    COUNTER
};

static struct picture *disc(int side)
{
    uint32_t *pixels = test_calloc((size_t)side * side, sizeof *pixels);
    for (int i = 0; i < side * side; i++) {
        int x = 2 * (i % side) + 1 - side, y = 2 * (i / side) + 1 - side;
        pixels[i] = x * x + y * y <= side * side ? COLOR_WHITE : 0;
    }
    struct bitmap bitmap = {.width = side, .height = side, .pixels = pixels};
    struct picture *picture =
        picture_create(&bitmap, (struct rect){0, 0, side, side}, (struct point){0});
    test_free(pixels);
    return picture;
}

struct crowd {
    struct world_fixture fixture;
    struct picture *picture;
};

/* Discs that start on one point and bounce off each other and off the walls, if there are any. */
static void crowd_init(struct crowd *crowd, int side, int movers, int walls)
{
    struct world_fixture *fixture = &crowd->fixture;
    world_fixture_init(fixture);
    fixture->plan.size = (struct size){1920, 1080};
    crowd->picture = disc(side);
    for (int i = MOVERS; i <= WALLS; i++) {
        world_fixture_add_group(fixture)->placement = (struct placement){.anchor = {1, 1}};
        fixture->anims[i].size = (struct size){side, side};
        struct group_plan *group = &fixture->groups[i];
        group->pictures = &crowd->picture;
        group->picture_count = 1;
        group->count = i == MOVERS ? movers : walls;
        group->collision_index = i;
        group->collision_mask = i == MOVERS ? 1 << MOVERS | 1 << WALLS : 1 << MOVERS;
    }
    fixture->groups[MOVERS].speed = (struct speed_range){1, 3, {1, true}};
    group_of(world_fixture_add_group(fixture))->count = 0;
    fixture->groups[COUNTER].max = MAX_SPRITES;
}

static void add_on_hit(struct crowd *crowd, uint32_t target)
{
    struct action add = {.type = action_named("add"), .target = target, .amount = 1};
    crowd->fixture.groups[MOVERS].on_hit = world_fixture_add_action(&crowd->fixture, add);
}

static void crowd_start(struct crowd *crowd)
{
    world_fixture_start(&crowd->fixture, (struct ratio){60, 1});
}

static void crowd_finish(struct crowd *crowd)
{
    world_fixture_finish(&crowd->fixture);
    picture_destroy(crowd->picture);
}

static int calls_until(struct crowd *crowd, flicks clock_time)
{
    int calls = 1;
    while (!world_advance(crowd->fixture.world, clock_time))
        calls++;
    return calls;
}

enum crowding {
    HEAP,
    LARGE_SPRITES,
    HEAP_ON_WALLS,
    AMONG_WALLS,
    GROWING,
    FAST,
    CROWDING_COUNT
};

static int calls_for_three_ticks(enum crowding crowding, int count)
{
    struct crowd crowd;
    bool has_walls = crowding == HEAP_ON_WALLS || crowding == AMONG_WALLS;
    crowd_init(&crowd, crowding == LARGE_SPRITES ? 150 : 16, count, has_walls ? count : 0);
    struct world_fixture *fixture = &crowd.fixture;
    fixture->layers[MOVERS].placement.random = crowding == LARGE_SPRITES || crowding == FAST;
    fixture->layers[WALLS].placement.random = crowding == AMONG_WALLS;
    fixture->groups[WALLS].area = (struct rect){900, 480, 120, 120};
    if (crowding == FAST)
        fixture->groups[MOVERS].speed = (struct speed_range){5000, 9000, {1, true}};
    if (crowding == GROWING) {
        add_on_hit(&crowd, MOVERS);
        fixture->groups[MOVERS].max = 2 * count;
    }
    crowd_start(&crowd);
    int calls = calls_until(&crowd, crowding == FAST ? 2 * SECOND / 1920 : 2 * TICK);
    crowd_finish(&crowd);
    return calls;
}

TEST(the_work_of_a_crowd_grows_no_faster_than_its_size)
{
    for (enum crowding crowding = 0; crowding < CROWDING_COUNT; crowding++) {
        int small = calls_for_three_ticks(crowding, 1000);
        int large = calls_for_three_ticks(crowding, 4000);
        assert_in_range(large, 2 * small, 5 * small);
    }
}

TEST(larger_pictures_count_as_more_work)
{
    int calls[2];
    for (int i = 0; i < 2; i++) {
        struct crowd crowd;
        crowd_init(&crowd, i ? 400 : 40, 40, 0);
        crowd_start(&crowd);
        calls[i] = calls_until(&crowd, 0);
        crowd_finish(&crowd);
    }
    assert_true(calls[1] > 10 * calls[0]);
}

TEST(a_long_sweep_stops_at_the_work_limit_and_goes_on_to_the_same_contact)
{
    struct picture *picture = disc(70);
    uint64_t *words = test_calloc(pixel_mask_word_count(picture->box), sizeof *words);
    struct pixel_mask mask = pixel_mask_from_picture(picture, words);
    const struct sweep sweep = {&mask, &mask, {-200, -150}, {0, 0}, {4, 3}};
    struct contact whole, resumed;
    assert_int_equal(contact_find(&sweep, &(struct point){0}, &whole, &(int64_t){0}),
                     CONTACT_FOUND);

    struct point progress = {0};
    int steps = 0;
    while (contact_find(&sweep, &progress, &resumed, &(int64_t){WORK_LIMIT}) == CONTACT_UNFINISHED)
        steps++;
    assert_in_range(steps, 250, 254); /* to 56, 42, which is one diameter from the centre */
    assert_memory_equal(&whole, &resumed, sizeof whole);
    test_free(words);
    picture_destroy(picture);
}

/* A heap with some walls, whose first tick takes several calls, and whose hits are counted. */
static void start_busy(struct crowd *crowd)
{
    crowd_init(crowd, 16, 3000, 40);
    crowd->fixture.layers[WALLS].placement.random = true;
    crowd->fixture.groups[WALLS].area = (struct rect){920, 500, 80, 80};
    add_on_hit(crowd, COUNTER);
    crowd_start(crowd);
}

static void add_movers(struct crowd *crowd)
{
    world_fixture_run_action(&crowd->fixture, "add", MOVERS, 500);
}

static void replace_movers(struct crowd *crowd)
{
    world_fixture_run_action(&crowd->fixture, "halve", MOVERS, 0);
    world_fixture_run_action(&crowd->fixture, "double", MOVERS, 0);
}

static void hide_walls(struct crowd *crowd)
{
    world_fixture_run_action(&crowd->fixture, "hide", WALLS, 0);
}

static void change_refresh_rate(struct crowd *crowd)
{
    world_set_period(crowd->fixture.world, (struct ratio){1, 25});
}

static void draw_and_touch(struct crowd *crowd)
{
    assert_true(world_draw(crowd->fixture.world, &crowd->fixture.list));
    world_touch(crowd->fixture.world, TOUCH_DOWN, (struct point){960, 540});
}

static void relayout(struct crowd *crowd)
{
    struct world *old = crowd->fixture.world;
    crowd_start(crowd);
    world_copy_state(crowd->fixture.world, old);
    world_destroy(old);
}

TEST(what_interrupts_a_tick_has_the_same_result_as_just_after_it)
{
    void (*const interruptions[])(struct crowd *) = {
        add_movers, replace_movers, hide_walls, change_refresh_rate, draw_and_touch, relayout};
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        struct crowd after;
        start_busy(&after);
        int calls = calls_until(&after, 0);
        assert_true(calls > 4);
        assert_true(world_stats(after.fixture.world).sprites > 4000);
        interruptions[i](&after);
        world_fixture_draw_at(&after.fixture, 2 * TICK - 1);

        for (int done = 1; done < calls; done++) {
            struct crowd during;
            start_busy(&during);
            for (int call = 0; call < done; call++)
                assert_false(world_advance(during.fixture.world, 0));
            interruptions[i](&during);
            world_fixture_draw_at(&during.fixture, 2 * TICK - 1);
            assert_same_picture(&after.fixture, &during.fixture);
            crowd_finish(&during);
        }
        crowd_finish(&after);
    }
}

TEST(actions_between_all_calls_do_not_stop_the_clock)
{
    struct crowd quiet, busy;
    start_busy(&quiet);
    start_busy(&busy);
    int allowed = 2 * calls_until(&quiet, 5 * TICK);
    while (!world_advance(busy.fixture.world, 5 * TICK)) {
        assert_true(allowed-- > 0);
        world_fixture_run_action(&busy.fixture, "add", MOVERS, 2);
        world_fixture_run_action(&busy.fixture, "remove", MOVERS, 2);
    }
    crowd_finish(&quiet);
    crowd_finish(&busy);
}

TEST(a_crowd_does_not_depend_on_the_frame_rate)
{
    struct crowd steps, jump;
    start_busy(&steps);
    start_busy(&jump);
    for (flicks time = 0; time <= 100 * MS; time += 5 * MS)
        world_fixture_draw_at(&steps.fixture, time);
    world_fixture_draw_at(&jump.fixture, 100 * MS);
    assert_same_picture(&steps.fixture, &jump.fixture);
    crowd_finish(&steps);
    crowd_finish(&jump);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_work_of_a_crowd_grows_no_faster_than_its_size),
        cmocka_unit_test(larger_pictures_count_as_more_work),
        cmocka_unit_test(a_long_sweep_stops_at_the_work_limit_and_goes_on_to_the_same_contact),
        cmocka_unit_test(what_interrupts_a_tick_has_the_same_result_as_just_after_it),
        cmocka_unit_test(actions_between_all_calls_do_not_stop_the_clock),
        cmocka_unit_test(a_crowd_does_not_depend_on_the_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
