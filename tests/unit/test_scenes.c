/* Whole scenes: touches on them, and loading them when memory runs out. */
#include "unit.h"

#include <string.h>

#include "allocations.h"
#include "engine/world.h"
#include "input/input.h"
#include "player/effects.h"
#include "scene/actions.h"

static const char buttons[] = "[scene]\nsize = 400x200\n"
                              "[image ball]\nfile = ball.png\n"
                              "[sprite balls]\nimage = ball\non-tap = add 100\n"
                              "[button more]\ntext = +\nsize = 50x40\nposition = 40, 0\n"
                              "do = add\ndo = add 2\n";

struct fixture {
    struct scene *scene;
    struct world *world;
    struct draw_list list;
};

static void fixture_init(struct fixture *fixture)
{
    const struct scene_request request = {
        .path = "assets/builtin/buttons.ini",
        .text = {(const uint8_t *)buttons, strlen(buttons)},
        .sprites = -1,
    };
    struct error error;
    *fixture = (struct fixture){.scene = scene_open(&request, &error)};
    assert_non_null(fixture->scene);
    fixture->world = world_create(&fixture->scene->plan, (struct ratio){1, 60});
}

static void fixture_finish(struct fixture *fixture)
{
    draw_list_finish(&fixture->list);
    world_destroy(fixture->world);
    scene_destroy(fixture->scene);
}

/* Returns whether the button looks pressed. */
static bool touch(struct fixture *fixture, enum touch_phase phase, int x, int y, int64_t sprites)
{
    world_touch(fixture->world, phase, (struct point){x, y});
    assert_int_equal(world_stats(fixture->world).sprites, sprites);
    assert_true(world_draw(fixture->world, &fixture->list));
    return fixture->list.batches.count > 1 &&
           fixture->list.items.items[fixture->list.batches.items[1].first].picture == 1;
}

TEST(a_button_looks_pressed_and_acts_when_the_finger_is_lifted_on_it)
{
    struct fixture fixture;
    fixture_init(&fixture);
    assert_true(touch(&fixture, TOUCH_DOWN, 40, 39, 1));
    assert_false(touch(&fixture, TOUCH_UP, 89, 0, 4));

    assert_true(touch(&fixture, TOUCH_DOWN, 50, 20, 4));
    assert_false(touch(&fixture, TOUCH_MOVE, 90, 20, 4));
    assert_true(touch(&fixture, TOUCH_MOVE, 89, 20, 4));
    assert_false(touch(&fixture, TOUCH_UP, 90, 20, 4));

    assert_true(touch(&fixture, TOUCH_DOWN, 50, 20, 4));
    assert_false(touch(&fixture, TOUCH_CANCEL, 50, 20, 4));
    assert_false(touch(&fixture, TOUCH_UP, 50, 20, 4));

    assert_false(touch(&fixture, TOUCH_DOWN, 200, 100, 4));
    assert_false(touch(&fixture, TOUCH_UP, 50, 20, 4));
    fixture_finish(&fixture);
}

TEST(a_tap_goes_to_the_topmost_layer_that_is_shown)
{
    struct fixture fixture;
    fixture_init(&fixture);
    touch(&fixture, TOUCH_DOWN, 30, 30, 101);
    touch(&fixture, TOUCH_UP, 30, 30, 101);
    touch(&fixture, TOUCH_DOWN, 64, 50, 101);
    touch(&fixture, TOUCH_DOWN, 50, 30, 101);
    assert_true(world_run_action(
        fixture.world,
        &(struct action){.type = action_type_find(NULL, "hide", &(struct error){0}), .target = 1}));
    touch(&fixture, TOUCH_UP, 50, 30, 101);
    touch(&fixture, TOUCH_DOWN, 50, 30, 201);
    fixture_finish(&fixture);
}

static bool play_one_second(struct scene *scene, struct world *world)
{
    while (!world_advance(world, FLICKS_PER_SECOND)) {
        for (struct effect effect; world_next_effect(world, &effect);)
            continue;
        if (!content_make_pending(scene, world, CONTENT_URGENT, (struct cancel){0}))
            return false;
    }
    return content_make_pending(scene, world, CONTENT_ALL, (struct cancel){0});
}

static bool load_and_draw(const char *path, struct error *error)
{
    const struct scene_request request = {.path = path,
                                          .screen = {64, 36},
                                          .sprites = -1,
                                          .find_key = input_find_key,
                                          .effects = effect_types};
    struct scene *scene = scene_open(&request, error);
    if (!scene)
        return false;
    struct draw_list list = {0};
    struct world *world = world_create(&scene->plan, (struct ratio){1, 60});
    bool done = world && play_one_second(scene, world) && world_draw(world, &list);
    draw_list_finish(&list);
    world_destroy(world);
    scene_destroy(scene);
    return done || fail_memory(error);
}

/* Under AddressSanitizer this also finds what a failure leaks. */
TEST(each_allocation_of_a_load_may_fail_and_is_not_blamed_on_the_scene)
{
    struct error error;
    size_t n = 0;
    do {
        allocations_fail_nth(++n);
        if (load_and_draw("tests/unit/everything/scene.ini", &error))
            continue;
        if (!allocations_failed() || error.fault != FAULT_SYSTEM)
            fail_msg("with allocation %zu failing: %s", n, error.message);
    } while (allocations_failed());
    allocations_reset();
    assert_true(n > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_button_looks_pressed_and_acts_when_the_finger_is_lifted_on_it),
        cmocka_unit_test(a_tap_goes_to_the_topmost_layer_that_is_shown),
        cmocka_unit_test(each_allocation_of_a_load_may_fail_and_is_not_blamed_on_the_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
