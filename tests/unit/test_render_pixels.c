/* Whatever was drawn before, a surface ends up as pixman draws the lists afresh. */
#include <stdlib.h>

#include "render_rig.h"
#include "unit.h"

#define pick(low, high) ((int)random_between(random, low, high))

static void new_picture(struct rig *rig, struct random *random, int index)
{
    int most = index == 0 ? 300 : index < 4 ? 9 : 70;
    struct size size = {pick(0, most), pick(0, most)};
    struct bitmap bitmap = random_bitmap(random, size, pick(0, ART_KINDS - 1));
    rig_set_picture(rig, index, bitmap, (struct point){pick(-9, 9), pick(-9, 9)});
}

static struct draw_item random_item(struct random *random, struct size size)
{
    struct draw_item item = {pick(-70, size.width + 10), pick(-70, size.height + 10),
                             pick(0, RIG_PICTURES - 1), pick(0, 3) ? 255 : pick(0, 255)};
    if (pick(0, 30) == 0)
        *(pick(0, 1) ? &item.x : &item.y) = pick(0, 1) ? INT16_MIN : INT16_MAX;
    return item;
}

static struct rect random_clip(struct random *random, struct size size)
{
    int x = pick(0, size.width), y = pick(0, size.height);
    return (struct rect){x, y, pick(0, size.width - x), pick(0, size.height - y)};
}

static void add_random_batch(struct rig *rig, struct random *random, struct draw_list *list,
                             struct size size)
{
    int count = pick(0, pick(0, 4) ? 6 : 150);
    struct draw_item *items = rig_add_batch(rig, list, count);
    for (int i = 0; i < count; i++)
        items[i] = random_item(random, size);
    struct draw_batch *batch = &list->batches.items[list->batches.count - 1];
    if (pick(0, 2) == 0)
        batch->clip = random_clip(random, size);
    if (pick(0, 3) == 0)
        batch->tint = pick(0, 0xffffff);
    batch->still = pick(0, 2);
}

/* Four angles in each of two formats. */
#define MOUNTINGS 8

static void init_random_rig(struct rig *rig, struct random *random, const char *cpu, int mounting)
{
    struct size output = {pick(0, 1) ? pick(1, 260) : 16 * pick(1, 16), pick(1, 140)};
    struct size scene = pick(0, 1) ? output : (struct size){pick(1, 300), pick(1, 200)};
    if (pick(0, 3) == 0)
        scene = (struct size){pick(1, 40), pick(1, 20)};
    struct render_setup setup = {.scene = scene, .cpu = cpu};
    setup.fit = pick(0, 2) ? pick(FIT_CONTAIN, FIT_INTEGER) : FIT_CENTER;
    setup.filter = pick(FILTER_SMOOTH, FILTER_NEAREST);
    setup.rotation = 90 * (mounting % 4);
    setup.output = size_turned(output, setup.rotation);
    enum pixel_format format = mounting / 4 ? FORMAT_RGB565 : FORMAT_XRGB8888;
    size_t to_whole_lines = -(setup.output.width * bytes_a_pixel(format)) % 64;
    const size_t gaps[] = {0, to_whole_lines, pick(1, 70)};
    rig_init_format(rig, setup, gaps[pick(0, 2)], format);
    for (int i = 0; i < RIG_PICTURES; i++)
        new_picture(rig, random, i);
    for (int n = pick(0, 5); n > 0; n--)
        add_random_batch(rig, random, &rig->scene, scene);
    for (int n = pick(0, 1); n > 0; n--)
        add_random_batch(rig, random, &rig->overlay, output);
}

TEST(random_scenes_match_the_reference_on_every_tier_at_every_angle_in_both_formats)
{
    static const char *const caps[] = {"c", "sse2", "avx2"};
    for (uint64_t seed = 0; seed < 1440; seed++) {
        struct rig rig;
        init_random_rig(&rig, &(struct random){seed}, caps[seed % COUNT_OF(caps)],
                        seed % MOUNTINGS);
        uint64_t bytes = rig_check(&rig, seed / MOUNTINGS % 2);
        assert_int_equal(bytes, rig.setup.output.width * rig.setup.output.height *
                                    bytes_a_pixel(rig.surfaces[0].format));
        rig_finish(&rig);
    }
}

static void change_batch(struct random *random, struct draw_list *list, struct size size)
{
    struct draw_batch *batch = &list->batches.items[pick(0, list->batches.count - 1)];
    if (batch->count == 0)
        return;
    struct draw_item *items = list->items.items + batch->first;
    struct draw_item *item = &items[pick(0, batch->count - 1)], was = *item;
    switch (pick(0, 8)) {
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
    default:
        batch->clip = random_clip(random, size);
    }
}

static void change_something(struct rig *rig, struct random *random)
{
    struct draw_list *list = pick(0, 3) ? &rig->scene : &rig->overlay;
    struct size size = list == &rig->scene ? rig->setup.scene : rig_upright_size(rig);
    int choice = pick(0, 19);
    if (choice == 0)
        rig->scene.background = COLOR_BLACK | pick(0, 0xffffff);
    else if (choice == 1)
        draw_list_clear(list);
    else if (choice == 2)
        new_picture(rig, random, pick(0, RIG_PICTURES - 1));
    else if (choice == 3 || list->batches.count == 0)
        add_random_batch(rig, random, list, size);
    else
        change_batch(random, list, size);
}

/* Copies only the damage, as a display on USB does, and expects the whole frame. */
static void assert_damage_suffices(const struct damage *damage, struct bitmap *screen,
                                   const struct bitmap *frame)
{
    assert_in_range(damage->count, 0, MAX_DAMAGE_RECTS);
    for (int i = 0; i < damage->count; i++) {
        struct rect rect = damage->rects[i];
        assert_true(!rect_is_empty(rect) && rect.x >= 0 && rect.y >= 0);
        assert_true(rect.x + rect.width <= frame->width && rect.y + rect.height <= frame->height);
        for (int y = rect.y; y < rect.y + rect.height; y++)
            for (int x = rect.x; x < rect.x + rect.width; x++)
                bitmap_row(screen, y)[x] = bitmap_row(frame, y)[x];
    }
    for (int i = 0; i < frame->width * frame->height; i++)
        if (screen->pixels[i] != frame->pixels[i])
            fail_msg("no damage at %d,%d", i % frame->width, i / frame->width);
}

static void check_frame(struct rig *rig, int surface, struct bitmap *screen)
{
    rig_draw(rig, surface);
    struct bitmap expected = rig_reference(rig);
    rig_assert_surface(rig, surface, &expected);
    assert_damage_suffices(&rig->damage, screen, &expected);
    free(expected.pixels);
}

TEST(frames_drawn_from_damage_into_any_buffer_equal_fresh_ones)
{
    for (uint64_t seed = 0; seed < 288; seed++) {
        struct random *random = &(struct random){seed};
        struct rig rig;
        init_random_rig(&rig, random, seed % 3 ? NULL : "c", seed % MOUNTINGS);
        struct bitmap screen = random_bitmap(random, rig.setup.output, ART_TRANSLUCENT);
        for (int frame = 0; frame < 30; frame++) {
            check_frame(&rig, pick(0, MAX_SURFACES - 1), &screen);
            for (int n = pick(0, 3); n > 0; n--)
                change_something(&rig, random);
        }
        free(screen.pixels);
        rig_finish(&rig);
    }
}

/* Scatters small pictures, and moves some of them in each of three frames. */
static void check_crowd(struct size size, int count, enum art art, int movers)
{
    struct random *random = &(struct random){count};
    struct rig rig;
    rig_init(&rig, unscaled(size), 0);
    for (int i = 0; i < RIG_PICTURES; i++) {
        struct size small = {pick(1, 5), pick(1, 5)};
        rig_set_picture(&rig, i, random_bitmap(random, small, art), (struct point){0, 0});
    }
    struct draw_item *items = rig_add_batch(&rig, &rig.scene, count);
    for (int i = 0; i < count; i++)
        items[i] =
            (struct draw_item){pick(0, size.width), pick(0, size.height), i % RIG_PICTURES, 255};

    struct bitmap screen = random_bitmap(random, size, ART_TRANSLUCENT);
    for (int frame = 0; frame < 3; frame++) {
        check_frame(&rig, frame / 2, &screen);
        for (int i = 0; i < movers; i++)
            items[pick(0, count - 1)].x ^= 3;
    }
    free(screen.pixels);
    rig_finish(&rig);
}

TEST(thousands_of_items_can_show_in_one_tile)
{
    check_crowd((struct size){100, 50}, 9000, ART_TRANSLUCENT, 9000);
    check_crowd((struct size){100, 50}, 9000, ART_SOFT, 9000);
}

TEST(a_few_changes_among_very_many_items_are_found)
{
    check_crowd((struct size){16384, 64}, 140000, ART_KEYED, 2);
}

TEST(scattered_changes_fit_in_the_damage_list)
{
    check_crowd((struct size){400, 2300}, 200, ART_OPAQUE, 200);
}

TEST(the_longest_screens_can_be_turned)
{
    static const struct size sizes[] = {{MAX_SIDE - 1, 3}, {3, MAX_SIDE - 1}};
    for (int i = 0; i < 8; i++) {
        struct size size = sizes[i / 4];
        struct render_setup setup = unscaled(size);
        setup.rotation = 90 * (i % 4);
        setup.output = size_turned(size, setup.rotation);
        struct rig rig;
        rig_init(&rig, setup, 0);
        rig_set_picture(&rig, 0, random_bitmap(&(struct random){i}, size, ART_SOFT),
                        (struct point){0, 0});
        rig_add_batch(&rig, &rig.scene, 1);
        rig_check(&rig, 1);
        rig_finish(&rig);
    }
}

TEST(the_longest_pictures_can_slide_under_a_clip)
{
    struct random *random = &(struct random){5};
    struct rig rig;
    rig_init(&rig, unscaled((struct size){150, 90}), 0);
    struct point origin = {0, 0};
    rig_set_picture(&rig, 0, random_bitmap(random, (struct size){MAX_SIDE, 3}, ART_SOFT), origin);
    rig_set_picture(&rig, 1, random_bitmap(random, (struct size){3, MAX_SIDE}, ART_SOFT), origin);
    struct draw_item *items = rig_add_batch(&rig, &rig.scene, 2);
    items[1].picture = 1;
    for (int shift = 0; shift <= MAX_SIDE; shift += 1023) {
        items[0].x = items[1].y = -shift;
        rig_check(&rig, 0);
    }
    rig_finish(&rig);
}

TEST(a_picture_that_replaces_another_of_its_size_is_redrawn)
{
    struct random *random = &(struct random){6};
    struct rig rig;
    rig_init(&rig, unscaled((struct size){80, 40}), 0);
    rig_add_batch(&rig, &rig.scene, 1);
    struct picture *pictures[1], one_address;
    pictures[0] = &one_address;
    rig.scene.batches.items[0].pictures = pictures;
    for (int frame = 0; frame < 3; frame++) {
        rig_set_picture(&rig, 0, random_bitmap(random, (struct size){20, 20}, ART_OPAQUE),
                        (struct point){0, 0});
        one_address = *rig.pictures[0];
        rig_check(&rig, 0);
    }
    rig_finish(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            random_scenes_match_the_reference_on_every_tier_at_every_angle_in_both_formats),
        cmocka_unit_test(frames_drawn_from_damage_into_any_buffer_equal_fresh_ones),
        cmocka_unit_test(thousands_of_items_can_show_in_one_tile),
        cmocka_unit_test(a_few_changes_among_very_many_items_are_found),
        cmocka_unit_test(scattered_changes_fit_in_the_damage_list),
        cmocka_unit_test(the_longest_screens_can_be_turned),
        cmocka_unit_test(the_longest_pictures_can_slide_under_a_clip),
        cmocka_unit_test(a_picture_that_replaces_another_of_its_size_is_redrawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
