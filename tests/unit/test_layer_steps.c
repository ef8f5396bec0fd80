/* Random scenes of transformed layers in containers: rules that hold for every draw list. */
#include "unit.h"

#include <stdlib.h>

#include "random_scene.h"
#include "scene_fixture.h"
#include "world_fixture.h"

enum {
    SEEDS = 40,
};

static uint64_t add_to_hash(uint64_t hash, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = mix_bits(hash + values[i] + 1);
    return hash;
}

#define HASH(hash, ...)                                                                            \
    add_to_hash(hash, (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))

static uint64_t hash_place(uint64_t hash, struct rect rect, struct transform transform)
{
    return HASH(hash, rect.x, rect.y, rect.width, rect.height, transform.xx, transform.xy,
                transform.yx, transform.yy, transform.origin.x, transform.origin.y);
}

/* Of every bit that the renderer draws from. */
static uint64_t hash_list(const struct draw_list *list)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < list->batches.count; i++) {
        const struct draw_batch *batch = &list->batches.items[i];
        hash = HASH(hash, batch->id, batch->tint, batch->blend, batch->mask, batch->filter);
        for (size_t n = 0; n < batch->count; n++) {
            struct draw_item item = list->items.items[batch->first + n];
            hash = hash_place(HASH(hash, item.picture, item.opacity), batch->clip,
                              batch->transformed
                                  ? list->transforms.items[batch->first_transform + n]
                                  : transform_translation((struct fine_point){item.x, item.y}));
        }
    }
    for (size_t i = 0; i < list->masks.count; i++) {
        const struct draw_mask *mask = &list->masks.items[i];
        hash = hash_place(HASH(hash, mask->id, mask->parent, mask->opacity), mask->rect,
                          mask->transform);
    }
    return hash;
}

static uint64_t hash_at(struct scene_fixture *it, flicks time)
{
    scene_fixture_draw_at(it, time);
    return hash_list(&it->list);
}

TEST(frames_at_50_60_and_144_hz_agree_with_one_step)
{
    static const int rates[] = {50, 60, 144};
    size_t transforms = 0, masks = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        char *text = random_layer_scene(seed);
        struct scene_fixture leap, steps;
        scene_fixture_init(&leap, text, 60);
        uint64_t expected = hash_at(&leap, 10 * SECOND);
        transforms += leap.list.transforms.count;
        masks += leap.list.masks.count;
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            scene_fixture_init(&steps, text, rates[i]);
            for (int frame = 0; frame < 10 * rates[i]; frame++)
                scene_fixture_draw_at(&steps, frame * SECOND / rates[i]);
            assert_int_equal(hash_at(&steps, 10 * SECOND), expected);
            scene_fixture_finish(&steps);
        }
        scene_fixture_finish(&leap);
        free(text);
    }
    assert_true(transforms > SEEDS && masks > SEEDS / 4);
}

static void assert_well_formed(const struct draw_list *list)
{
    for (size_t i = 0; i < list->batches.count; i++) {
        const struct draw_batch *batch = &list->batches.items[i];
        assert_true(i == 0 || batch->id > batch[-1].id);
        assert_true(batch->mask <= list->masks.count);
        struct rect inside = rect_intersect(batch->clip, rect_of_size(RANDOM_SCENE_SIZE));
        assert_true(rect_is_empty(batch->clip) ||
                    size_equal(rect_size(inside), rect_size(batch->clip)));
    }
    for (size_t i = 0; i < list->masks.count; i++) {
        const struct draw_mask *mask = &list->masks.items[i];
        assert_true(mask->parent <= i && (i == 0 || mask->id > mask[-1].id));
    }
}

TEST(ids_increase_and_a_picture_holds_for_as_long_as_it_is_said_to)
{
    int holds = 0;
    for (uint64_t seed = 0; seed < 4 * SEEDS; seed++) {
        char *text = random_layer_scene(seed);
        struct scene_fixture it;
        scene_fixture_init(&it, text, 60);
        for (flicks time = 0; time < 4 * SECOND; time += 37 * MS) {
            uint64_t before = hash_at(&it, time);
            assert_well_formed(&it.list);
            flicks until = world_steady_until(it.world);
            if (until > time + 1) {
                time = until - 1;
                assert_int_equal(hash_at(&it, time), before);
                holds++;
            }
        }
        scene_fixture_finish(&it);
        free(text);
    }
    assert_true(holds > SEEDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_at_50_60_and_144_hz_agree_with_one_step),
        cmocka_unit_test(ids_increase_and_a_picture_holds_for_as_long_as_it_is_said_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
