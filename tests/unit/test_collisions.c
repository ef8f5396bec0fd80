#include "unit.h"

#include <stdlib.h>

#include "world_fixture.h"

#define EMITTER (FIXTURE_MAX_LAYERS - 1)

static struct picture *diamond(int radius)
{
    uint32_t pixels[10 * 10];
    for (int i = 0; i < 10 * 10; i++)
        pixels[i] = abs(i % 10 - 5) + abs(i / 10 - 5) <= radius ? COLOR_WHITE : 0;
    struct bitmap bitmap = {.width = 10, .height = 10, .pixels = pixels};
    return picture_create(&bitmap, (struct rect){0, 0, 10, 10}, (struct point){0});
}

/* Groups of every sort, which all collide, and whose hits make the last layer burst. */
static void start_random(struct world_fixture *fixture, uint64_t seed,
                         struct picture *const *pictures)
{
    world_fixture_randomise(fixture, seed);
    const struct action burst = {.type = action_named("burst"), .target = EMITTER, .amount = 2};
    for (int i = 0; i < EMITTER; i++) {
        struct group_plan *group = &fixture->groups[i];
        group->pictures = pictures;
        group->picture_count = FIXTURE_FRAMES;
        group->collision_index = i;
        group->collision_mask = (1 << EMITTER) - 1;
        group->on_hit = world_fixture_add_action(fixture, burst);
    }
    fixture->layers[EMITTER].ops = &emitter_ops;
    fixture->layers[EMITTER].data = &fixture->emitter;
    fixture->emitter = (struct emitter_plan){
        .anim = &fixture->anims[EMITTER],
        .rate = {(int64_t)(seed % 3) * 10, 3},
        .life = 300 * MS,
        .speed = {1, 90, {7, seed % 2}},
        .gravity = 50 * (int64_t)FIXED_ONE,
        .max = 50,
    };
    for (size_t i = 0; i < fixture->action_count; i++)
        if (fixture->actions[i].target == EMITTER)
            fixture->actions[i] = burst;
    world_fixture_start(fixture, (struct ratio){seed % 2 ? 50 : 144, 1});
}

TEST(any_way_of_cutting_time_gives_the_same_bounces_and_particles)
{
    struct picture *pictures[FIXTURE_FRAMES];
    for (int i = 0; i < FIXTURE_FRAMES; i++)
        pictures[i] = diamond(6 - i);
    size_t sparks = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct world_fixture steps, jump;
        struct random random = {seed};
        start_random(&steps, seed, pictures);
        start_random(&jump, seed, pictures);
        flicks clock_time = 0;
        for (int leg = 0; leg < 3; leg++) {
            for (int step = 0; step < 25; step++)
                world_fixture_draw_at(&steps, clock_time += random_between(&random, 0, 40 * MS));
            world_fixture_draw_at(&jump, clock_time);
            assert_same_picture(&steps, &jump);
            sparks += jump.list.items.count > (size_t)world_stats(jump.world).sprites + 10;
        }
        world_fixture_finish(&steps);
        world_fixture_finish(&jump);
    }
    assert_true(sparks > 30);
    for (int i = 0; i < FIXTURE_FRAMES; i++)
        picture_destroy(pictures[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_way_of_cutting_time_gives_the_same_bounces_and_particles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
