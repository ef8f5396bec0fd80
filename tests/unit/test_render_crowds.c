/* A deep crowd of keyed sprites, which may be painted from front to back, must match pixman. */
#include "render/bins.h"
#include "render_fixture.h"
#include "unit.h"

#define pick(low, high) ((int)random_between(random, low, high))

/* The pictures. Those after these are keyed, and of any size. */
enum {
    TYPICAL, /* keyed, and as large as a tile */
    TRANSLUCENT,
    SOLID,
};

/* What is unusual about the items that lie in the middle of the crowd. */
enum oddity {
    ODD_NOTHING,
    ODD_TRANSLUCENT,
    ODD_FADED,
    ODD_TINTED,
    ODD_ADDED,
    ODD_CLIPPED_ABOVE,
    ODD_CLIPPED_BELOW,
    ODD_CLIPPED_AT_A_SIDE,
    ODD_MASKED,
    ODD_TRANSFORMED,
    ODDITIES
};

static void make_pictures(struct render_fixture *fixture, struct random *random)
{
    for (int i = 0; i < FIXTURE_PICTURES; i++) {
        struct size size = {pick(i == SOLID ? 16 : 0, 40), pick(0, 40)};
        struct bitmap bitmap =
            i == TYPICAL ? solid_bitmap((struct size){TILE_WIDTH, TILE_HEIGHT}, 0xff00ff00)
            : i == SOLID
                ? solid_bitmap(size, 0xffff0000)
                : random_bitmap(random, size, i == TRANSLUCENT ? ART_TRANSLUCENT : ART_KEYED);
        if (i == TYPICAL)
            bitmap.pixels[1] = 0;
        fixture_set_picture(fixture, i, bitmap, (struct point){pick(-9, 9), pick(-9, 9)});
    }
}

/* The first item makes the batch count as a crowd, however few of the others are on the screen. */
static struct draw_item *add_sprites(struct render_fixture *fixture, struct random *random,
                                     int count, int spread)
{
    struct size size = fixture->setup.scene;
    struct draw_item *items = fixture_add_batch(fixture, &fixture->scene, count);
    for (int i = 1; i < count; i++)
        items[i] =
            (struct draw_item){pick(-40, spread * size.width), pick(-40, spread * size.height),
                               pick(SOLID, FIXTURE_PICTURES - 1), 255};
    return items;
}

static void add_oddity(struct render_fixture *fixture, struct random *random, enum oddity oddity)
{
    struct draw_item *items = add_sprites(fixture, random, 4, 1);
    struct draw_batch *batch = &fixture->scene.batches.items[fixture->scene.batches.count - 1];
    if (oddity == ODD_TRANSLUCENT)
        items[1].picture = items[2].picture = TRANSLUCENT;
    else if (oddity == ODD_FADED)
        items[1].opacity = items[2].opacity = 100;
    else if (oddity == ODD_TINTED)
        batch->tint = 0x808080;
    else if (oddity == ODD_ADDED)
        batch->blend = BLEND_ADD;
    else if (oddity == ODD_CLIPPED_ABOVE)
        batch->clip = rect_intersect(batch->clip, rect_moved(batch->clip, 0, 13));
    else if (oddity == ODD_CLIPPED_BELOW)
        batch->clip.height = 13;
    else if (oddity == ODD_CLIPPED_AT_A_SIDE)
        batch->clip.width = 13;
    else if (oddity == ODD_MASKED)
        batch->mask = draw_list_add_mask(&fixture->scene, (struct draw_mask){.opacity = 100});
    else if (oddity == ODD_TRANSFORMED)
        fixture_transform_batch(&fixture->scene, FILTER_SMOOTH)->xx = FIXED_ONE / 2;
}

TEST(crowds_match_the_reference_whatever_lies_among_them_and_behind_them)
{
    uint64_t turned_frames = 0;
    for (uint64_t seed = 0; seed < 24 * ODDITIES; seed++) {
        struct random *random = &(struct random){seed};
        struct size size = {pick(30, 200), pick(30, 100)};
        struct renderer_config setup = unscaled(size);
        if (pick(0, 1)) {
            setup.output =
                (struct size){size.width + pick(0, 70), size.height + pick(0, 1) * pick(0, 70)};
            setup.fit = pick(0, 1) ? FIT_CENTER : FIT_CONTAIN;
        }
        setup.rotation = pick(0, 1) ? 0 : 90 * pick(1, 3);
        setup.output = size_rotated(setup.output, setup.rotation);
        struct render_fixture fixture;
        fixture_init_format(&fixture, setup, 0, pick(0, 2) ? FORMAT_XRGB8888 : FORMAT_RGB565);
        make_pictures(&fixture, random);

        add_sprites(&fixture, random, 40, 1);
        fixture.scene.batches.items[0].still = pick(0, 1);
        add_sprites(&fixture, random, pick(200, 2 * PAGE_ITEMS), pick(1, 20));
        add_oddity(&fixture, random, seed % ODDITIES);
        struct draw_item *front = add_sprites(&fixture, random, 20, 1);
        for (int frame = 0; frame < 4; frame++) {
            fixture_check(&fixture, frame % 2);
            /* A rotated scene is drawn from turned art if its second frame changes much. */
            for (int i = frame == 0 && setup.rotation ? 20 : 1; i > 0; i--)
                front[pick(0, 19)].x += pick(1, 20);
        }
        turned_frames += renderer_stats(fixture.renderer).turned_frames;
        fixture_finish(&fixture);
    }
    assert_true(turned_frames >= 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crowds_match_the_reference_whatever_lies_among_them_and_behind_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
