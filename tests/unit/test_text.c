#include "unit.h"

#include <stdio.h>

#include "allocations.h"
#include "base/random.h"
#include "text/layout.h"
#include "text/text_render.h"
#include "world_fixture.h"

struct text_fixture {
    struct budget budget;
    struct font_library *library;
    struct text_style style;
    struct error error;
    struct world_fixture engine;
};

static int set_up(void **state)
{
    struct text_fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    fixture->budget.limit_bytes = 1 << 28;
    fixture->style = (struct text_style){.size = 24, .color = COLOR_WHITE};
    fixture->library = font_library_create(&fixture->budget, &fixture->error);
    fixture->style.fonts =
        font_list_open(fixture->library, &(struct font_request){0}, &fixture->error);
    world_fixture_init(&fixture->engine);
    return fixture->style.fonts ? 0 : -1;
}

static int tear_down(void **state)
{
    struct text_fixture *fixture = *state;
    world_fixture_finish(&fixture->engine);
    font_library_destroy(fixture->library);
    uint64_t left_over = fixture->budget.used_bytes;
    test_free(fixture);
    return left_over == 0 ? 0 : -1;
}

static struct rendered_text *draw(struct text_fixture *fixture, const char *text)
{
    return text_render(&fixture->style, text, &fixture->budget, &fixture->error);
}

/* Plays the text in a scene 200 wide. The world then holds the only reference to it. */
static void play(struct text_fixture *fixture, struct rendered_text *rendered, int speed,
                 enum edge edge)
{
    struct layer_plan *layer = world_fixture_add_group(&fixture->engine);
    layer->ops = &text_layer_ops;
    layer->data = &fixture->engine.text;
    fixture->engine.text = (struct text_plan){
        .rendered = rendered, .velocity = {{speed, 0}, {.divisor = 1}}, .edge = edge};
    world_fixture_start(&fixture->engine, (struct ratio){60, 1});
    rendered_text_unref(rendered);
}

static int left_at(struct text_fixture *fixture, const struct rendered_text *rendered, flicks time)
{
    const struct draw_item *item = world_fixture_draw_at(&fixture->engine, time);
    assert_in_range(fixture->engine.list.items.count, 1, 2);
    return item->x - rendered->places.items[item->picture].x;
}

static void a_long_ticker_is_exact_at_day_900_and_allocates_nothing(void **state)
{
    struct text_fixture *fixture = *state;
    char text[10001] = "";
    for (int i = 0; i < 10000; i++)
        text[i] = 'W';
    struct rendered_text *rendered = draw(fixture, text);
    int64_t width = rendered->size.width;
    assert_true(width > 1 << 17);
    play(fixture, rendered, -977, EDGE_WRAP);
    world_fixture_draw_at(&fixture->engine, 0);
    allocations_reset();
    for (int64_t second = 900 * INT64_C(86400); second % 500 != 499; second++)
        assert_int_equal(left_at(fixture, rendered, second * SECOND),
                         floor_mod(width - 977 * second, width + 200) - width);
    assert_int_equal(allocations_count(), 0);
}

static void a_bouncing_text_turns_at_the_side(void **state)
{
    struct rendered_text *rendered = draw(*state, "Hi");
    int room = 200 - rendered->size.width;
    play(*state, rendered, 1, EDGE_BOUNCE);
    assert_int_equal(left_at(*state, rendered, room * SECOND), room);
    assert_int_equal(left_at(*state, rendered, (room + 30) * SECOND), room - 30);
}

static void a_text_that_has_left_lets_the_world_rest(void **state)
{
    struct text_fixture *fixture = *state;
    play(fixture, draw(fixture, "Hi"), 100, EDGE_REMOVE);
    world_fixture_draw_at(&fixture->engine, SECOND);
    assert_true(world_steady_until(fixture->engine.world) <= SECOND + 1);
    world_fixture_draw_at(&fixture->engine, 2 * SECOND);
    assert_true(world_steady_until(fixture->engine.world) == NEVER);
}

static void endless_changes_keep_memory_flat(void **state)
{
    struct text_fixture *fixture = *state;
    play(fixture, draw(fixture, "12:00"), 0, EDGE_WRAP);
    uint64_t used_bytes = fixture->budget.used_bytes;
    for (int i = 0; i < 100; i++) {
        struct action action = {.type = action_named("text"), .rendered = draw(fixture, "12:00")};
        assert_true(world_run_action(fixture->engine.world, &action));
        rendered_text_unref(action.rendered);
        assert_int_equal(fixture->budget.used_bytes, used_bytes);
    }
}

static void a_message_wraps_and_replaces_broken_bytes(void **state)
{
    struct text_fixture *fixture = *state;
    struct rendered_text *by_hand = draw(fixture, "one two\nthree ??");
    fixture->style.wrap_width = by_hand->size.width + 5;
    fixture->style.lenient = true;
    struct rendered_text *wrapped = draw(fixture, "one two three \xfe\xff");
    assert_int_equal(wrapped->pictures.count, 2);
    for (int i = 0; i < 2; i++)
        assert_int_equal(wrapped->pictures.items[i]->hash, by_hand->pictures.items[i]->hash);
    rendered_text_unref(by_hand);
    rendered_text_unref(wrapped);
}

static void any_allocation_may_fail(void **state)
{
    struct text_fixture *fixture = *state;
    struct rendered_text *rendered = NULL;
    fixture->style.box = (struct size){fixture->style.wrap_width = 60, 60};
    fixture->style.overflow = OVERFLOW_ELLIPSIS;
    fixture->style.outline = (struct text_outline){SUBPIXELS, COLOR_BLACK};
    for (size_t n = 1; !rendered; n++) {
        allocations_fail_nth(n);
        rendered = draw(fixture, "two\nlines \u200f12 more");
        assert_int_equal(rendered == NULL, allocations_failed());
        assert_true(rendered || fixture->error.fault == FAULT_SYSTEM);
    }
    allocations_reset();
    rendered_text_unref(rendered);
}

static void write_awkward_text(struct random *random, char *text, size_t size)
{
    static const char *const pieces[] = {
        "A",      "V",      "fi",     " ",      "  ",     "\n",     "-",          "(",
        ")",      "12",     "\u00a0", "\u00ad", "\u0301", "\u200b", "\u200d",     "\u200f",
        "\u061c", "\u2069", "\u05d0", "\u0628", "\u0915", "\u094d", "\U0001f1ef", "\uffff"};
    size_t length = 0;
    *text = '\0';
    for (int count = random_next(random) % 30; count > 0; count--)
        length += snprintf(text + length, size - length, "%s",
                           pieces[random_next(random) % COUNT_OF(pieces)]);
}

static void no_line_of_any_text_is_wider_than_its_box(void **state)
{
    struct text_fixture *fixture = *state;
    struct text_style *style = &fixture->style;
    struct random random = {1};
    style->lenient = true;
    style->size = 10;
    for (int i = 0; i < 1500; i++) {
        char text[128];
        write_awkward_text(&random, text, sizeof text);
        style->wrap_width = 45 + random_next(&random) % 40;
        style->box = (struct size){style->wrap_width, random_next(&random) % 50};
        style->overflow = i % 3;
        struct layout layout;
        assert_true(layout_init(&layout, text, style, &fixture->budget, &fixture->error));
        for (size_t line = 0; line < layout.lines.count; line++)
            assert_in_range(layout.lines.items[line].width, 0, style->wrap_width);
        layout_finish(&layout);
    }
}

#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_long_ticker_is_exact_at_day_900_and_allocates_nothing),
        FIXTURE_TEST(a_bouncing_text_turns_at_the_side),
        FIXTURE_TEST(a_text_that_has_left_lets_the_world_rest),
        FIXTURE_TEST(endless_changes_keep_memory_flat),
        FIXTURE_TEST(a_message_wraps_and_replaces_broken_bytes),
        FIXTURE_TEST(no_line_of_any_text_is_wider_than_its_box),
        FIXTURE_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
