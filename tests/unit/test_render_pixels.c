/* Whatever was drawn before, a surface must end up as pixman draws the current lists. */
#include <stdlib.h>

#include "render_fixture.h"
#include "unit.h"

#define pick(low, high) ((int)random_between(random, low, high))

static const char *const caps[] = {"c", "sse2", "avx2"};

static void new_picture(struct render_fixture *fixture, struct random *random, int index)
{
    int max_side = index == 0 ? 300 : index < 4 ? 9 : 70;
    struct size size = {pick(0, max_side), pick(0, max_side)};
    struct bitmap bitmap = random_bitmap(random, size, pick(0, ART_KINDS - 1));
    fixture_set_picture(fixture, index, bitmap, (struct point){pick(-9, 9), pick(-9, 9)});
}

static struct draw_item random_item(struct random *random, struct size size)
{
    struct draw_item item = {pick(-70, size.width + 10), pick(-70, size.height + 10),
                             pick(0, FIXTURE_PICTURES - 1), pick(0, 3) ? 255 : pick(0, 255)};
    if (pick(0, 30) == 0)
        *(pick(0, 1) ? &item.x : &item.y) = pick(0, 1) ? INT16_MIN : INT16_MAX;
    return item;
}

static struct rect random_clip(struct random *random, struct size size)
{
    int x = pick(0, size.width), y = pick(0, size.height);
    return (struct rect){x, y, pick(0, size.width - x), pick(0, size.height - y)};
}

static void randomize_shape(struct random *random, struct draw_mask *mask, struct size size)
{
    mask->has_shape = pick(0, 3);
    mask->filter = pick(FILTER_SMOOTH, FILTER_NEAREST);
    mask->rect = (struct rect){-size.width / 2, -size.height / 2, pick(0, 2 * size.width),
                               pick(0, 2 * size.height)};
    mask->transform = TRANSFORM_IDENTITY;
    if (pick(0, 1))
        mask->transform = transform_scale_turn(pick(-2 * FIXED_ONE, 2 * FIXED_ONE), FIXED_ONE,
                                               random_next(random));
    mask->transform.origin = (struct fine_point){fixed_from_int(pick(0, size.width)),
                                                 fixed_from_int(pick(0, size.height))};
    mask->transform.origin.x += pick(0, 1) * pick(0, FIXED_ONE);
}

/* A mask for the list's last batch: some of those around the batch before it, and then new ones. */
static uint32_t random_mask(struct random *random, struct draw_list *list, struct size size)
{
    uint32_t number =
        list->batches.count > 1 ? list->batches.items[list->batches.count - 2].mask : 0;
    while (number && pick(0, 1))
        number = list->masks.items[number - 1].parent;
    while (pick(0, 3) == 0) {
        struct draw_mask mask = {.id = pick(0, 1) * draw_batch_id(list->masks.count, 0),
                                 .parent = number,
                                 .opacity = pick(0, 1) ? 255 : pick(0, 255)};
        randomize_shape(random, &mask, size);
        number = draw_list_add_mask(list, mask);
    }
    return number;
}

/* From a twentieth of the size to three times. Many are unturned, unscaled or on whole pixels. */
static struct transform random_transform(struct random *random, struct size size)
{
    fixed scales[2];
    for (int i = 0; i < 2; i++)
        scales[i] = (pick(0, 2) ? pick(FIXED_ONE / 20, pick(1, 6) * FIXED_ONE / 2) : FIXED_ONE) *
                    (pick(0, 3) ? 1 : -1);
    uint32_t angle = random_next(random);
    struct transform transform =
        transform_scale_turn(scales[0], scales[1], pick(0, 1) ? angle : angle << 30);
    transform.origin.x = fixed_from_int(pick(-20, size.width));
    transform.origin.y = fixed_from_int(pick(-20, size.height));
    if (pick(0, 2)) {
        transform.origin.x += pick(0, FIXED_ONE);
        transform.origin.y += pick(0, FIXED_ONE);
    }
    return transform;
}

static void add_random_transforms(struct random *random, struct draw_list *list, struct size size)
{
    struct draw_batch *batch = &list->batches.items[list->batches.count - 1];
    struct transform *transforms =
        fixture_transform_batch(list, pick(0, 2) ? FILTER_SMOOTH : FILTER_NEAREST);
    batch->joined = pick(0, 2) == 0;
    for (size_t i = 0; i < batch->count; i++)
        transforms[i] = random_transform(random, size);
}

static void add_random_batch(struct render_fixture *fixture, struct random *random,
                             struct draw_list *list, struct size size)
{
    int count = pick(0, pick(0, 4) ? 6 : 150);
    struct draw_item *items = fixture_add_batch(fixture, list, count);
    for (int i = 0; i < count; i++)
        items[i] = random_item(random, size);
    struct draw_batch *batch = &list->batches.items[list->batches.count - 1];
    if (pick(0, 2) == 0)
        batch->clip = random_clip(random, size);
    if (pick(0, 3) == 0)
        batch->tint = pick(0, 0xffffff);
    if (pick(0, 3) == 0)
        batch->blend = pick(BLEND_ADD, BLEND_MULTIPLY);
    if (pick(0, count > 6 ? 11 : 2) == 0)
        add_random_transforms(random, list, size);
    batch->mask = random_mask(random, list, size);
    batch->still = pick(0, 2);
    /* Most ids increase along the list. Some are 0, repeated or out of order. */
    batch->id = pick(0, 4) ? draw_batch_id(list->batches.count, 0)
                           : draw_batch_id(pick(0, 5), 0) * pick(0, 1);
}

/* Four angles in each of two formats. */
#define OUTPUT_CONFIGS 8

/* `setup` has the upright size of the output, and no rotation yet. */
static void init_random_lists(struct render_fixture *fixture, struct random *random,
                              struct renderer_config setup, int output_config)
{
    const struct size output = setup.output, scene = setup.scene;
    setup.rotation = 90 * (output_config % 4);
    setup.output = size_rotated(output, setup.rotation);
    enum pixel_format format = output_config / 4 ? FORMAT_RGB565 : FORMAT_XRGB8888;
    size_t to_whole_lines = -(setup.output.width * bytes_per_pixel(format)) % 64;
    const size_t gaps[] = {0, to_whole_lines, pick(1, 70)};
    fixture_init_format(fixture, setup, gaps[pick(0, 2)], format);
    for (int i = 0; i < FIXTURE_PICTURES; i++)
        new_picture(fixture, random, i);
    for (int n = pick(0, 5); n > 0; n--)
        add_random_batch(fixture, random, &fixture->scene, scene);
    for (int n = pick(0, 1); n > 0; n--)
        add_random_batch(fixture, random, &fixture->overlay, output);
}

static void init_random_fixture(struct render_fixture *fixture, struct random *random,
                                const char *cpu, int output_config)
{
    struct size output = {pick(0, 1) ? pick(1, 260) : 16 * pick(1, 16), pick(1, 140)};
    struct size scene = pick(0, 1) ? output : (struct size){pick(1, 300), pick(1, 200)};
    if (pick(0, 3) == 0)
        scene = (struct size){pick(1, 40), pick(1, 20)};
    struct renderer_config setup = {.scene = scene, .output = output, .cpu = cpu};
    setup.fit = pick(0, 2) ? pick(FIT_CONTAIN, FIT_INTEGER) : FIT_CENTER;
    setup.filter = pick(FILTER_SMOOTH, FILTER_NEAREST);
    init_random_lists(fixture, random, setup, output_config);
}

TEST(random_scenes_match_the_reference_on_every_tier_at_every_angle_in_both_formats)
{
    for (uint64_t seed = 0; seed < 1440; seed++) {
        struct render_fixture fixture;
        init_random_fixture(&fixture, &(struct random){seed}, caps[seed % COUNT_OF(caps)],
                            seed % OUTPUT_CONFIGS);
        uint64_t bytes = fixture_check(&fixture, seed / OUTPUT_CONFIGS % 2);
        assert_int_equal(bytes, fixture.setup.output.width * fixture.setup.output.height *
                                    bytes_per_pixel(fixture.surfaces[0].format));
        fixture_finish(&fixture);
    }
}

static void change_transforms(struct random *random, struct draw_list *list,
                              struct draw_batch *batch, struct size size)
{
    struct transform *transform =
        &list->transforms.items[batch->first_transform + pick(0, batch->count - 1)];
    fixed *factors[] = {&transform->xx, &transform->xy, &transform->yx, &transform->yy};
    int choice = pick(0, 5);
    if (choice == 0)
        batch->joined = !batch->joined;
    else if (choice == 1)
        batch->filter = pick(FILTER_SMOOTH, FILTER_NEAREST);
    else if (choice == 2)
        *factors[pick(0, 3)] += pick(1, 500);
    else if (choice == 3)
        *(pick(0, 1) ? &transform->origin.x : &transform->origin.y) += pick(1, 2 * FIXED_ONE);
    else
        *transform = random_transform(random, size);
}

static void change_batch(struct random *random, struct draw_list *list, struct size size)
{
    struct draw_batch *batch = &list->batches.items[pick(0, list->batches.count - 1)];
    if (batch->count == 0)
        return;
    if (batch->transformed && pick(0, 2)) {
        change_transforms(random, list, batch, size);
        return;
    }
    struct draw_item *items = list->items.items + batch->first;
    struct draw_item *item = &items[pick(0, batch->count - 1)], was = *item;
    switch (pick(0, 9)) {
    case 0:
        item->x ^= pick(1, 3);
        break;
    case 1:
        item->y ^= pick(1, 3);
        break;
    case 2:
        item->opacity = pick(0, 255);
        break;
    case 3:
        *item = random_item(random, size);
        break;
    case 4:
        *item = items[0], items[0] = was;
        break;
    case 5:
        batch->count--;
        break;
    case 6:
        batch->tint ^= 1 << pick(0, 23);
        break;
    case 7:
        batch->still = !batch->still;
        break;
    case 8:
        batch->blend = pick(BLEND_NORMAL, BLEND_MULTIPLY);
        break;
    default:
        batch->clip = random_clip(random, size);
    }
}

static void change_mask(struct random *random, struct draw_list *list, struct size size)
{
    struct draw_mask *mask = &list->masks.items[pick(0, list->masks.count - 1)];
    fixed *factors[] = {&mask->transform.xx, &mask->transform.xy, &mask->transform.yx,
                        &mask->transform.yy};
    switch (pick(0, 5)) {
    case 0:
        mask->opacity = pick(0, 1) ? 255 * pick(0, 1) : pick(0, 255);
        break;
    case 1:
        mask->filter = mask->filter == FILTER_SMOOTH ? FILTER_NEAREST : FILTER_SMOOTH;
        break;
    case 2:
        *(pick(0, 1) ? &mask->transform.origin.x : &mask->transform.origin.y) += FIXED_ONE / 4;
        break;
    case 3:
        *factors[pick(0, 3)] += FIXED_ONE / 256;
        break;
    case 4:
        mask->rect.width++;
        break;
    default:
        randomize_shape(random, mask, size);
    }
}

/* Takes a batch out of the list, and half of the time puts it at the end, with no mask. */
static void remove_batch(struct random *random, struct draw_list *list)
{
    size_t index = pick(0, list->batches.count - 1);
    struct draw_batch removed = list->batches.items[index];
    for (; index + 1 < list->batches.count; index++)
        list->batches.items[index] = list->batches.items[index + 1];
    removed.mask = 0;
    list->batches.items[index] = removed;
    list->batches.count -= pick(0, 1);
}

static void change_something(struct render_fixture *fixture, struct random *random)
{
    struct draw_list *list = pick(0, 3) ? &fixture->scene : &fixture->overlay;
    struct size size =
        list == &fixture->scene ? fixture->setup.scene : fixture_upright_size(fixture);
    int choice = pick(0, 19);
    if (choice == 0)
        fixture->scene.background = COLOR_BLACK | pick(0, 0xffffff);
    else if (choice == 1)
        draw_list_clear(list);
    else if (choice == 2)
        new_picture(fixture, random, pick(0, FIXTURE_PICTURES - 1));
    else if (choice < 5 || list->batches.count == 0)
        add_random_batch(fixture, random, list, size);
    else if (choice < 8)
        remove_batch(random, list);
    else if (choice < 12 && list->masks.count > 0)
        change_mask(random, list, size);
    else
        change_batch(random, list, size);
}

TEST(frames_drawn_from_damage_into_any_buffer_equal_fresh_ones)
{
    for (uint64_t seed = 0; seed < 288; seed++) {
        struct random *random = &(struct random){seed};
        struct render_fixture fixture;
        init_random_fixture(&fixture, random, caps[seed % COUNT_OF(caps)], seed % OUTPUT_CONFIGS);
        struct bitmap screen = random_bitmap(random, fixture.setup.output, ART_TRANSLUCENT);
        for (int frame = 0; frame < 30; frame++) {
            fixture_check_damage(&fixture, pick(0, MAX_SURFACES - 1), &screen);
            for (int n = pick(0, 3); n > 0; n--)
                change_something(&fixture, random);
        }
        free(screen.pixels);
        fixture_finish(&fixture);
    }
}

static void remove_transforms_and_masks(struct draw_list *list)
{
    for (size_t i = 0; i < list->batches.count; i++) {
        list->batches.items[i].transformed = false;
        list->batches.items[i].mask = 0;
    }
}

/* The first frames change the background, which makes the scene busy from its start. */
TEST(random_frames_drawn_from_turned_art_equal_fresh_ones)
{
    enum {
        BUSY_FRAMES = 4,
        FRAMES = 20
    };
    uint64_t frames = 0, turned_frames = 0;
    for (uint64_t seed = 0; seed < 96; seed++) {
        if (seed % 4 == 0)
            continue; /* not rotated */
        struct random *random = &(struct random){seed};
        struct renderer_config setup = unscaled((struct size){pick(1, 260), pick(1, 140)});
        setup.cpu = caps[seed % COUNT_OF(caps)];
        if (pick(0, 1))
            setup.scene = (struct size){pick(setup.output.width * 2 / 3 + 1, 300),
                                        pick(setup.output.height * 2 / 3 + 1, 200)};
        struct render_fixture fixture;
        init_random_lists(&fixture, random, setup, seed % OUTPUT_CONFIGS);
        struct bitmap screen = random_bitmap(random, fixture.setup.output, ART_TRANSLUCENT);
        for (int frame = 0; frame < FRAMES; frame++) {
            fixture.scene.background ^= frame < BUSY_FRAMES ? 0x808080 : 0;
            remove_transforms_and_masks(&fixture.scene);
            remove_transforms_and_masks(&fixture.overlay);
            fixture_check_damage(&fixture, pick(0, MAX_SURFACES - 1), &screen);
            for (int n = pick(0, 3); n > 0; n--)
                change_something(&fixture, random);
        }
        turned_frames += renderer_stats(fixture.renderer).turned_frames;
        frames += FRAMES;
        free(screen.pixels);
        fixture_finish(&fixture);
    }
    /* Two frames of each scene come before its art is turned, and a few pictures are too large. */
    assert_in_range(turned_frames, frames * 85 / 100, frames);
}

/* Scatters small pictures, and moves some of them in each of three frames. */
static void check_many_items(struct size size, int count, enum art art, int moved)
{
    struct random *random = &(struct random){count};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled(size), 0);
    for (int i = 0; i < FIXTURE_PICTURES; i++) {
        struct size small = {pick(1, 5), pick(1, 5)};
        fixture_set_picture(&fixture, i, random_bitmap(random, small, art), (struct point){0, 0});
    }
    struct draw_item *items = fixture_add_batch(&fixture, &fixture.scene, count);
    for (int i = 0; i < count; i++)
        items[i] = (struct draw_item){pick(0, size.width), pick(0, size.height),
                                      i % FIXTURE_PICTURES, 255};

    struct bitmap screen = random_bitmap(random, size, ART_TRANSLUCENT);
    for (int frame = 0; frame < 3; frame++) {
        fixture_check_damage(&fixture, frame / 2, &screen);
        for (int i = 0; i < moved; i++)
            items[pick(0, count - 1)].x ^= 3;
    }
    free(screen.pixels);
    fixture_finish(&fixture);
}

TEST(thousands_of_items_can_show_in_one_tile)
{
    check_many_items((struct size){100, 50}, 9000, ART_TRANSLUCENT, 9000);
    check_many_items((struct size){100, 50}, 9000, ART_SOFT, 9000);
}

TEST(a_few_changes_among_very_many_items_are_found)
{
    check_many_items((struct size){16384, 64}, 140000, ART_KEYED, 2);
}

TEST(scattered_changes_fit_in_the_damage_list)
{
    check_many_items((struct size){400, 2300}, 200, ART_OPAQUE, 200);
}

TEST(the_longest_screens_can_be_rotated)
{
    static const struct size sizes[] = {{MAX_SIDE - 1, 3}, {3, MAX_SIDE - 1}};
    for (int i = 0; i < 8; i++) {
        struct size size = sizes[i / 4];
        struct renderer_config setup = unscaled(size);
        setup.rotation = 90 * (i % 4);
        setup.output = size_rotated(size, setup.rotation);
        struct render_fixture fixture;
        fixture_init(&fixture, setup, 0);
        fixture_set_picture(&fixture, 0, random_bitmap(&(struct random){i}, size, ART_SOFT),
                            (struct point){0, 0});
        fixture_add_batch(&fixture, &fixture.scene, 1);
        fixture_check(&fixture, 1);
        fixture_finish(&fixture);
    }
}

TEST(the_longest_pictures_can_slide_under_a_clip)
{
    struct random *random = &(struct random){5};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled((struct size){150, 90}), 0);
    struct point origin = {0, 0};
    fixture_set_picture(&fixture, 0, random_bitmap(random, (struct size){MAX_SIDE, 3}, ART_SOFT),
                        origin);
    fixture_set_picture(&fixture, 1, random_bitmap(random, (struct size){3, MAX_SIDE}, ART_SOFT),
                        origin);
    struct draw_item *items = fixture_add_batch(&fixture, &fixture.scene, 2);
    items[1].picture = 1;
    for (int shift = 0; shift <= MAX_SIDE; shift += 1023) {
        items[0].x = items[1].y = -shift;
        fixture_check(&fixture, 0);
    }
    fixture_finish(&fixture);
}

TEST(a_picture_that_replaces_another_of_its_size_is_redrawn)
{
    struct random *random = &(struct random){6};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled((struct size){80, 40}), 0);
    fixture_add_batch(&fixture, &fixture.scene, 1);
    struct picture *pictures[1], one_address;
    pictures[0] = &one_address;
    fixture.scene.batches.items[0].pictures = pictures;
    for (int frame = 0; frame < 3; frame++) {
        fixture_set_picture(&fixture, 0, random_bitmap(random, (struct size){20, 20}, ART_OPAQUE),
                            (struct point){0, 0});
        one_address = *fixture.pictures[0];
        fixture_check(&fixture, 0);
    }
    fixture_finish(&fixture);
}

TEST(thousands_of_transformed_items_can_show_in_one_tile)
{
    struct random *random = &(struct random){1};
    struct size size = {64, 32};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled(size), 0);
    fixture_set_picture(&fixture, 0, random_bitmap(random, (struct size){2, 2}, ART_TRANSLUCENT),
                        (struct point){0, 0});
    for (int i = 0; i < 3; i++) {
        fixture_add_batch(&fixture, &fixture.scene, 1300);
        struct transform *transforms = fixture_transform_batch(&fixture.scene, FILTER_SMOOTH);
        fixture.scene.batches.items[i].joined = i > 0;
        for (int n = 0; n < 1300; n++)
            transforms[n].origin = (struct fine_point){pick(0, fixed_from_int(size.width)),
                                                       pick(0, fixed_from_int(size.height))};
    }
    fixture_check(&fixture, 0);
    fixture_finish(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            random_scenes_match_the_reference_on_every_tier_at_every_angle_in_both_formats),
        cmocka_unit_test(frames_drawn_from_damage_into_any_buffer_equal_fresh_ones),
        cmocka_unit_test(random_frames_drawn_from_turned_art_equal_fresh_ones),
        cmocka_unit_test(thousands_of_items_can_show_in_one_tile),
        cmocka_unit_test(a_few_changes_among_very_many_items_are_found),
        cmocka_unit_test(scattered_changes_fit_in_the_damage_list),
        cmocka_unit_test(the_longest_screens_can_be_rotated),
        cmocka_unit_test(the_longest_pictures_can_slide_under_a_clip),
        cmocka_unit_test(a_picture_that_replaces_another_of_its_size_is_redrawn),
        cmocka_unit_test(thousands_of_transformed_items_can_show_in_one_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
