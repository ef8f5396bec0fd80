#include "unit.h"

#include "allocations.h"
#include "image/text_render.h"
#include "trial.h"

struct bench {
    struct budget budget;
    struct text_style style;
    struct error error;
    struct trial trial;
};

static int set_up(void **state)
{
    struct bench *bench = *state = test_calloc(1, sizeof *bench);
    bench->budget.limit_bytes = 1 << 28;
    bench->style = (struct text_style){.size = 24, .color = COLOR_WHITE};
    bench->style.font = font_create(NULL, &bench->budget, &bench->error);
    trial_init(&bench->trial);
    return bench->style.font ? 0 : -1;
}

static int tear_down(void **state)
{
    struct bench *bench = *state;
    trial_finish(&bench->trial);
    font_destroy(bench->style.font);
    uint64_t left_over = bench->budget.used_bytes;
    test_free(bench);
    return left_over == 0 ? 0 : -1;
}

static struct rendered_text *draw(struct bench *bench, const char *text)
{
    return text_render(&bench->style, text, &bench->budget, &bench->error);
}

/* In a scene 200 wide. The world is left as the only holder of the words. */
static void play(struct bench *bench, struct rendered_text *rendered, int speed, enum edge edge)
{
    struct layer_plan *layer = trial_group(&bench->trial);
    layer->ops = &text_layer_ops;
    layer->data = &bench->trial.text;
    bench->trial.text = (struct text_plan){rendered, {{speed, 0}, {.divisor = 1}}, edge, {0}};
    trial_start(&bench->trial, (struct ratio){60, 1});
    rendered_text_unref(rendered);
}

static int left_at(struct bench *bench, const struct rendered_text *rendered, flicks time)
{
    const struct draw_item *item = trial_at(&bench->trial, time);
    assert_in_range(bench->trial.list.items.count, 1, 2);
    return item->x - rendered->places.items[item->picture].x;
}

static void a_long_ticker_is_exact_at_day_900_and_allocates_nothing(void **state)
{
    struct bench *bench = *state;
    char text[10001] = "";
    for (int i = 0; i < 10000; i++)
        text[i] = 'W';
    struct rendered_text *rendered = draw(bench, text);
    int64_t width = rendered->size.width;
    assert_true(width > 1 << 17);
    play(bench, rendered, -977, EDGE_WRAP);
    trial_at(&bench->trial, 0);
    allocations_reset();
    for (int64_t second = 900 * INT64_C(86400); second % 500 != 499; second++)
        assert_int_equal(left_at(bench, rendered, second * SECOND),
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
    struct bench *bench = *state;
    play(bench, draw(bench, "Hi"), 100, EDGE_REMOVE);
    trial_at(&bench->trial, SECOND);
    assert_true(world_steady_until(bench->trial.world) <= SECOND + 1);
    trial_at(&bench->trial, 2 * SECOND);
    assert_true(world_steady_until(bench->trial.world) == NEVER);
}

static void endless_changes_keep_memory_flat(void **state)
{
    struct bench *bench = *state;
    play(bench, draw(bench, "12:00"), 0, EDGE_WRAP);
    uint64_t used_bytes = bench->budget.used_bytes;
    for (int i = 0; i < 100; i++) {
        struct action action = {.kind = ACTION_TEXT, .rendered = draw(bench, "12:00")};
        assert_true(world_act(bench->trial.world, &action));
        rendered_text_unref(action.rendered);
        assert_int_equal(bench->budget.used_bytes, used_bytes);
    }
}

static void a_message_wraps_and_replaces_what_is_missing(void **state)
{
    struct bench *bench = *state;
    struct rendered_text *by_hand = draw(bench, "one two\nthree ??");
    bench->style.wrap_width = by_hand->size.width + 5;
    bench->style.lenient = true;
    struct rendered_text *wrapped = draw(bench, "one two three 日\xff");
    assert_int_equal(wrapped->pictures.count, 2);
    for (int i = 0; i < 2; i++)
        assert_int_equal(wrapped->pictures.items[i]->hash, by_hand->pictures.items[i]->hash);
    rendered_text_unref(by_hand);
    rendered_text_unref(wrapped);
}

static void any_allocation_may_fail(void **state)
{
    struct bench *bench = *state;
    struct rendered_text *rendered = NULL;
    for (size_t n = 1; !rendered; n++) {
        allocations_fail_nth(n);
        rendered = draw(bench, "two\nlines");
        assert_int_equal(rendered == NULL, allocations_failed());
        assert_true(rendered || bench->error.fault == FAULT_SYSTEM);
    }
    allocations_reset();
    rendered_text_unref(rendered);
}

#define BENCH_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_long_ticker_is_exact_at_day_900_and_allocates_nothing),
        BENCH_TEST(a_bouncing_text_turns_at_the_side),
        BENCH_TEST(a_text_that_has_left_lets_the_world_rest),
        BENCH_TEST(endless_changes_keep_memory_flat),
        BENCH_TEST(a_message_wraps_and_replaces_what_is_missing),
        BENCH_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
