/* Taps on the shipped touch exhibit, which `render --do` cannot make. */
#include "unit.h"

#include "engine/world.h"
#include "input/input.h"
#include "player/effects.h"
#include "scene/scene.h"

#define NO_CARD (-1)
#define PORTRAIT_SIDE 560

/* The middle of each planet and of its name, from the Sun outward. */
static const struct point planets[] = {{340, 700},  {480, 450},  {670, 720},  {820, 460},
                                       {1060, 720}, {1370, 390}, {1520, 750}, {1730, 520}};
static const struct point names[] = {{340, 798},  {480, 573},  {670, 858},  {820, 567},
                                     {1060, 926}, {1370, 583}, {1520, 898}, {1730, 665}};
static const struct point close_button = {1576, 264};

struct exhibit {
    struct scene *scene;
    struct world *world;
    struct draw_list list;
};

static int exhibit_create(void **state)
{
    static struct exhibit exhibit;
    const struct scene_request request = {.path = "assets/scenes/planets.ini",
                                          .sprites = -1,
                                          .find_key = input_find_key,
                                          .effects = effect_types};
    struct error error;
    exhibit.scene = scene_open(&request, &error);
    assert_non_null(exhibit.scene);
    exhibit.world = world_create(&exhibit.scene->plan, (struct ratio){1, 60});
    *state = &exhibit;
    return 0;
}

static int exhibit_destroy(void **state)
{
    struct exhibit *exhibit = *state;
    draw_list_finish(&exhibit->list);
    world_destroy(exhibit->world);
    scene_destroy(exhibit->scene);
    return 0;
}

static const struct layer *layer_named(const struct exhibit *exhibit, const char *text)
{
    struct error error;
    const struct name *name = names_need(&exhibit->scene->names, NAMES_LAYER, NULL, text, &error);
    assert_non_null(name);
    return world_layer(exhibit->world, name->index);
}

/* Returns the planet whose card is open after that time, or NO_CARD. */
static int card_after(struct exhibit *exhibit, int seconds)
{
    flicks now = world_stats(exhibit->world).clock_time;
    assert_true(world_advance(exhibit->world, now + seconds * FLICKS_PER_SECOND));
    assert_true(world_draw(exhibit->world, &exhibit->list));
    if (layer_named(exhibit, "popup")->hidden)
        return NO_CARD;
    return (int)(-layer_named(exhibit, "portrait")->properties.position[1] / FIXED_ONE /
                 PORTRAIT_SIDE);
}

static int card_after_tap(struct exhibit *exhibit, struct point at)
{
    world_note_input(exhibit->world);
    world_touch(exhibit->world, TOUCH_DOWN, at);
    world_touch(exhibit->world, TOUCH_UP, at);
    return card_after(exhibit, 1);
}

static void each_planet_and_each_name_opens_its_card_and_the_button_closes_it(void **state)
{
    for (int i = 0; i < 8; i++) {
        assert_int_equal(card_after_tap(*state, planets[i]), i);
        assert_int_equal(card_after_tap(*state, close_button), NO_CARD);
        assert_int_equal(card_after_tap(*state, names[i]), i);
        assert_int_equal(card_after_tap(*state, close_button), NO_CARD);
    }
}

static void no_tap_reaches_a_planet_under_or_beside_the_card(void **state)
{
    assert_int_equal(card_after_tap(*state, planets[2]), 2);
    for (int i = 0; i < 8; i++) {
        assert_int_equal(card_after_tap(*state, planets[i]), 2);
        assert_int_equal(card_after_tap(*state, names[i]), 2);
    }
    assert_int_equal(card_after_tap(*state, close_button), NO_CARD);
}

static void the_card_closes_20_seconds_after_the_last_tap(void **state)
{
    assert_int_equal(card_after_tap(*state, planets[4]), 4);
    assert_int_equal(card_after(*state, 18), 4);
    assert_int_equal(card_after(*state, 2), NO_CARD);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_planet_and_each_name_opens_its_card_and_the_button_closes_it),
        cmocka_unit_test(no_tap_reaches_a_planet_under_or_beside_the_card),
        cmocka_unit_test(the_card_closes_20_seconds_after_the_last_tap),
    };
    return cmocka_run_group_tests(tests, exhibit_create, exhibit_destroy);
}
