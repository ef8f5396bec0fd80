/* Random scenes of tweens: their state depends on the time reached, and on nothing else. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>

#include "random_scene.h"
#include "scene_fixture.h"
#include "world_fixture.h"

enum {
    SEEDS = 60,
    COUNT = 4, /* of layers, of tweens and of timers */
};

static int between(struct random *random, int low, int high)
{
    return random_between(random, low, high);
}

static void write_ease(FILE *file, struct random *random)
{
    fputs(PICK(random, "in-", "out-", "in-out-"), file);
    fputs(PICK(random, "quad", "cubic", "sine", "back", "elastic", "bounce"), file);
}

static void write_action(FILE *file, struct random *random)
{
    const char *start =
        PICK(random, "start t", "start t", "start t", "stop t", "toggle s", "move s");
    fprintf(file, "%s%d", start, between(random, 0, COUNT - 1));
    if (*start == 'm') {
        fprintf(file, " %d, 30 ", between(random, -50, 300));
        fputs(PICK(random, "0 ", "130ms ", "2s "), file);
        write_ease(file, random);
    }
}

/* There are few values, so that neighbouring stops are often equal. */
static void write_stops(FILE *file, struct random *random, enum property property)
{
    static const char *const words[PROPERTY_COUNT][4] = {
        {"position", "0, 0", "250.5, 40", "-30, 111"},
        {"scale", "0", "1", "2.5, 0.3"},
        {"angle", "0", "-45", "720"},
        {"opacity", "0", "37%", "1"},
        {"tint", "white", "#36c8", "transparent"},
    };
    fprintf(file, "|%s = ", words[property][0]);
    if (between(random, 0, 2))
        fputs(words[property][between(random, 1, 3)], file);
    for (int legs = between(random, 1, 4); legs > 0; legs--)
        fprintf(file, " -> %s", words[property][between(random, 1, 3)]);
}

static void write_tween(FILE *file, struct random *random, int number)
{
    int first_layer = between(random, 0, COUNT - 1);
    fprintf(file, "|[tween t%d]|layer =", number);
    for (int i = between(random, 0, 2); i >= 0; i--)
        fprintf(file, " s%d", (first_layer + i) % COUNT);
    for (int property = 0, chosen = between(random, 1, 31); property < PROPERTY_COUNT; property++)
        if (chosen >> property & 1)
            write_stops(file, random, property);
    fputs(PICK(random, "|time = 0", "|time = 7/11s", "|time = 500ms", "|time = 3s",
               "|time = 5/13s|loop = on", "|time = 0.9s|loop = pingpong"),
          file);
    fputs(PICK(random, "", "|delay = 250ms"), file);
    fputs(PICK(random, "", "|stagger = 70ms"), file);
    fputs(PICK(random, "", "", "|running = off"), file);
    fputs("|ease = ", file);
    write_ease(file, random);
    fputs("|on-end = ", file);
    write_action(file, random);
}

/* The caller frees it. */
static char *random_scene(uint64_t seed)
{
    struct random random = {seed};
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fprintf(file, "[scene]|time-scale = %s|[image ball]|file = ball.png",
            PICK(&random, "1", "2/3", "3"));
    for (int i = 0; i < COUNT; i++) {
        fprintf(file, "|[sprite s%d]|image = ball", i);
        write_tween(file, &random, i);
        fprintf(file, "|[timer timer%d]|every = %d/4s|do = ", i, between(&random, 1, 12));
        write_action(file, &random);
    }
    fclose(file);
    return text;
}

static void assert_same_properties(struct scene_fixture *a, struct scene_fixture *b)
{
    for (size_t i = 0; i < COUNT; i++) {
        struct layer *first = world_layer(a->world, i), *second = world_layer(b->world, i);
        assert_int_equal(layer_update_properties(first), layer_update_properties(second));
        assert_memory_equal(&first->properties, &second->properties, sizeof first->properties);
    }
    assert_int_equal(world_next_event(a->world), world_next_event(b->world));
}

TEST(frames_at_50_60_and_144_hz_agree_with_one_step)
{
    static const int rates[] = {50, 60, 144};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        char *text = random_scene(seed);
        struct scene_fixture leap, steps;
        scene_fixture_init(&leap, text, 60);
        scene_fixture_draw_at(&leap, 10 * SECOND);
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            scene_fixture_init(&steps, text, rates[i]);
            for (int frame = 0; frame <= 10 * rates[i]; frame++)
                scene_fixture_draw_at(&steps, frame * SECOND / rates[i]);
            assert_same_properties(&leap, &steps);
            assert_int_equal(leap.list.items.count, steps.list.items.count);
            if (leap.list.items.count > 0)
                assert_memory_equal(leap.list.items.items, steps.list.items.items,
                                    leap.list.items.count * sizeof(struct draw_item));
            scene_fixture_finish(&steps);
        }
        scene_fixture_finish(&leap);
        free(text);
    }
}

TEST(a_resize_changes_no_value_and_no_end)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        char *text = random_scene(seed);
        struct scene_fixture plain, resized;
        scene_fixture_init(&plain, text, 60);
        scene_fixture_init(&resized, text, 60);
        for (int step = 1; step <= 12; step++) {
            scene_fixture_draw_at(&plain, step * 310 * MS);
            scene_fixture_draw_at(&resized, step * 310 * MS);
            if (step % 5 == 1)
                scene_fixture_resize(&resized, text, (struct size){100 * step, 300});
            assert_same_properties(&plain, &resized);
        }
        scene_fixture_finish(&plain);
        scene_fixture_finish(&resized);
        free(text);
    }
}

TEST(values_hold_for_as_long_as_they_are_said_to)
{
    int holds = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        char *text = random_scene(seed);
        struct scene_fixture it;
        scene_fixture_init(&it, text, 60);
        struct layer *layer = world_layer(it.world, 0);
        for (flicks time = 0; time < 10 * SECOND; time += 37 * MS) {
            scene_fixture_draw_at(&it, time);
            flicks until = clock_time_at(&layer->context->clock, layer_update_properties(layer));
            struct layer_properties before = layer->properties;
            until = min64(until, world_next_event(it.world));
            if (until <= time)
                continue;
            time = until - 1;
            scene_fixture_draw_at(&it, time);
            layer_update_properties(layer);
            assert_memory_equal(&before, &layer->properties, sizeof before);
            holds++;
        }
        scene_fixture_finish(&it);
        free(text);
    }
    assert_true(holds > 10 * SEEDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_at_50_60_and_144_hz_agree_with_one_step),
        cmocka_unit_test(a_resize_changes_no_value_and_no_end),
        cmocka_unit_test(values_hold_for_as_long_as_they_are_said_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
