/* Texts and button labels with {…}: their words, their motion, and when they are drawn. */
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "scene/content_batch.h"
#include "scene_pixels.h"

#define MS FLICKS_PER_MS
#define VAR "[var n]|value = 7|"
#define TICKER "[text t]|text = {n}|position = 100, 0|velocity = -100, 0|"
#define BUTTON "[button b]|size = 90x40|do = pause|text = "

static struct scene_fixture fixture;
static int log_count;

static void count_line(void *context, const char *line)
{
    (void)context;
    (void)line;
    log_count++;
}

static void start(const char *text)
{
    scene_fixture_restart(&fixture, text, 0);
    fixture.scene->log = (struct log){count_line, NULL};
    log_count = 0;
}

static void do_at(flicks time, const char *action)
{
    scene_fixture_draw_at(&fixture, time);
    scene_fixture_do(&fixture, action);
}

/* The box of the only picture at a time. It is empty if there is none. */
static struct rect ink_at(flicks time)
{
    scene_fixture_draw_at(&fixture, time);
    const struct draw_list *list = &fixture.list;
    if (list->items.count == 0)
        return (struct rect){0};
    const struct draw_item *item = &list->items.items[0];
    return rect_moved(list->batches.items[0].pictures[item->picture]->box, item->x, item->y);
}

static void assert_refused(const char *text, const char *cause)
{
    struct error error;
    assert_null(scene_of_text(text, (struct size){400, 200}, &error));
    assert_non_null(strstr(error.message, cause));
}

TEST(a_text_and_a_label_show_the_present_value)
{
    start(VAR "[text t]|anchor = center|text = No. {n:03}\\n{{n} {other}|" BUTTON "Go {n}");
    assert_fixture_looks_like(
        &fixture, "[text t]|anchor = center|text = No. 007\\n{n} {other}|" BUTTON "Go 7", 0);
    do_at(MS, "set n 1234");
    assert_fixture_looks_like(
        &fixture, "[text t]|anchor = center|text = No. 1234\\n{n} {other}|" BUTTON "Go 1234", MS);
}

TEST(a_backslash_or_a_brace_in_a_value_or_from_a_caller_is_shown_as_it_is)
{
    start(VAR "[text t]|text = {n}");
    scene_fixture_do(&fixture, "set n a\\nb{n}");
    assert_fixture_looks_like(&fixture, "[text t]|text = a\\\\nb{n}", 0);
    scene_fixture_do(&fixture, "text t {n}!");
    scene_fixture_do(&fixture, "set n 1");
    assert_fixture_looks_like(&fixture, "[text t]|text = {n}!", 0);
}

TEST(the_separator_joins_the_items_of_a_star)
{
    start("[data d]|file = ../../tests/unit/everything/prices.csv|"
          "[text t]|text = {d.0.*}|separator = \" / \"|[timer z]|after = 1s|do = text t {d.0.*}.");
    assert_fixture_looks_like(&fixture, "[text t]|text = Tea / 2,50", 0);
    assert_fixture_looks_like(&fixture, "[text t]|text = Tea / 2,50.", 1000 * MS);
    start("[data d]|file = ../../tests/unit/everything/prices.csv|[text t]|text = {d.0.*}");
    assert_fixture_looks_like(&fixture, "[text t]|text = Tea \u2022 2,50", 0);
}

TEST(a_scenes_text_action_stays_up_to_date_until_another_replaces_it)
{
    static const char text[] = VAR "[text t]|text = Hi|[timer a]|after = 1s|do = text t A{n}|"
                                   "[timer b]|after = 2s|do = text t B{n}|"
                                   "[timer c]|after = 3s|do = text t Bye";
    start(text);
    assert_fixture_looks_like(&fixture, "[text t]|text = A7", 1000 * MS);
    do_at(2000 * MS, "inc n");
    assert_fixture_looks_like(&fixture, "[text t]|text = B8", 2000 * MS);
    scene_fixture_resize(&fixture, text, (struct size){400, 200});
    scene_fixture_do(&fixture, "inc n");
    assert_fixture_looks_like(&fixture, "[text t]|text = B9", 2000 * MS);
    do_at(3000 * MS, "inc n");
    assert_fixture_looks_like(&fixture, "[text t]|text = Bye", 3000 * MS);
}

TEST(a_missing_character_is_a_box_with_one_warning)
{
    start(VAR "[text t]|text = {n}");
    do_at(0, "set n \U0010FFFD");
    assert_false(rect_is_empty(ink_at(0)));
    do_at(0, "set n \U0010FFFD!");
    scene_fixture_draw_at(&fixture, 0);
    assert_int_equal(log_count, 1);
}

TEST(a_text_over_the_memory_limit_keeps_the_old_words_with_one_log_line)
{
    start(VAR "[text t]|text = {n}|font-size = 150");
    fixture.scene->budget.limit_bytes = fixture.scene->budget.used_bytes + 1000;
    do_at(0, "set n 888888");
    assert_fixture_looks_like(&fixture, "[text t]|text = 7|font-size = 150", MS);
    scene_fixture_draw_at(&fixture, 2 * MS);
    assert_int_equal(log_count, 1);
}

TEST(uses_that_cannot_work_are_refused)
{
    assert_refused(VAR "[button b]|text = {n}|do = inc n", "add a size");
    assert_refused(VAR "[timer z]|after = 1s|do = text {n} Hi", "has no text for the value");
}

TEST(a_value_may_name_the_text_that_an_action_changes)
{
    start(VAR "[text t7]|text = a|[text t8]|text = b|anchor = center|font-size = 50|"
              "[timer z]|every = 1s|do = text t{n} \"No.\\n{n}\"|do = inc n");
    assert_fixture_looks_like(
        &fixture, "[text t7]|text = No.\\n8|[text t8]|text = b|anchor = center|font-size = 50",
        1000 * MS);
    assert_fixture_looks_like(
        &fixture,
        "[text t7]|text = No.\\n9|[text t8]|text = No.\\n9|anchor = center|font-size = 50",
        2000 * MS);
}

TEST(a_ticker_takes_the_latest_value_when_its_pass_has_ended)
{
    start(VAR TICKER);
    int width = ink_at(0).width;
    for (int ms = 100; ms <= 1000; ms += 100) {
        int x = ink_at(ms * MS).x;
        scene_fixture_do(&fixture, ms < 1000 ? "inc n 100" : "set n 7777");
        assert_int_equal(ink_at((ms + 50) * MS).x, x - 5);
        assert_int_equal(ink_at((ms + 50) * MS).width, width);
    }
    /* The first pass ends after about 1.15 s. */
    struct rect next = ink_at(2000 * MS);
    assert_in_range(next.x, 305, 325);
    assert_true(next.width > 3 * width);
}

TEST(an_empty_ticker_starts_when_it_has_text)
{
    start("[var n]|value =|" TICKER);
    do_at(7300 * MS, "set n H");
    assert_in_range(ink_at(8300 * MS).x, 300, 304);
}

TEST(a_bouncing_text_goes_on_from_its_place_and_a_random_one_stays)
{
    start(VAR "[text t]|text = {n}|velocity = 100, 0|edge = bounce");
    int x = ink_at(98000 * MS).x, step = ink_at(98100 * MS).x - x;
    assert_int_equal(step, -10); /* it is on its way back */
    scene_fixture_do(&fixture, "set n 77");
    assert_int_equal(ink_at(98100 * MS).x, x + step);
    assert_int_equal(ink_at(98200 * MS).x, x + 2 * step);

    start(VAR "[scene]|seed = 3|[text t]|text = {n}|position = random");
    struct rect before = ink_at(0);
    do_at(MS, "set n 77");
    struct rect after = ink_at(MS);
    assert_true(after.x == before.x && after.y == before.y && after.width > before.width);
}

TEST(a_value_that_changes_in_a_pause_is_shown)
{
    start(VAR "[text t]|text = {n}|velocity = 100, 0|edge = bounce");
    int width = ink_at(100 * MS).width;
    scene_fixture_do(&fixture, "pause");
    do_at(200 * MS, "set n 77");
    assert_true(ink_at(300 * MS).width > width);
}

TEST(the_picture_does_not_depend_on_the_frames_before_it)
{
    static const char text[] =
        "[var n]|[timer z]|every = 70ms|do = inc n 37|"
        "[text a]|text = {n}|velocity = -900, 0|[text b]|text = {n}|velocity = 0, 7 px/frame|"
        "[text c]|text = {n}|velocity = 300, 170|edge = bounce|[text d]|text = {n}|"
        "position = random|[text e]|text = {n}|velocity = 9, 9|edge = none|anchor = center|"
        "[text f]|velocity = 200, 0|position = 0, 90|[timer f]|every = 1300ms|do = text f {n}";
    start(text);
    for (int ms = 0; ms < 4000; ms += 13)
        scene_fixture_draw_at(&fixture, ms * MS);
    assert_fixture_looks_like(&fixture, text, 4000 * MS);
}

TEST(a_ticker_keeps_its_pass_through_a_resize)
{
    start(VAR TICKER);
    do_at(300 * MS, "set n 7777");
    struct rect before = ink_at(400 * MS);
    scene_fixture_resize(&fixture, VAR TICKER, (struct size){500, 200});
    struct rect after = ink_at(400 * MS);
    assert_true(after.x == before.x && after.width == before.width);
    assert_in_range(ink_at(2000 * MS).x, 405, 425);
}

TEST(only_the_words_of_a_frame_are_drawn_and_a_steady_frame_allocates_nothing)
{
    start("[var n]|[timer z]|every = 1ms|do = inc n|[text t]|text = {n}");
    allocations_reset();
    scene_fixture_draw_at(&fixture, 10000 * MS);
    assert_in_range(allocations_count(), 1, 200);

    start(VAR TICKER "[text u]|text = {n}|" BUTTON "{n}");
    scene_fixture_draw_at(&fixture, MS);
    allocations_reset();
    scene_fixture_draw_at(&fixture, 500 * MS);
    assert_int_equal(allocations_count(), 0);
}

/* The items of a frame for which no answer has come yet. */
static size_t items_while_waiting(void)
{
    world_update(fixture.world);
    assert_true(world_draw(fixture.world, &fixture.list));
    return fixture.list.items.count;
}

TEST(the_old_words_stay_while_new_ones_are_drawn_but_a_pop_up_does_not_flash_them)
{
    start(VAR "[text t]|text = {n}");
    scene_fixture_do(&fixture, "inc n");
    assert_int_equal(items_while_waiting(), 1);
    scene_fixture_do(&fixture, "hide t");
    do_at(MS, "inc n");
    scene_fixture_do(&fixture, "show t");
    assert_int_equal(items_while_waiting(), 0);
    assert_fixture_looks_like(&fixture, "[text t]|text = 9", MS);
}

TEST(a_ticker_whose_values_change_faster_than_it_is_drawn_still_starts_its_pass)
{
    struct content_batch batch = {.queue = QUEUE_TEXT};
    start(VAR TICKER);
    do_at(MS, "set n 8");
    while (!world_advance(fixture.world, 1200 * MS))
        continue;
    assert_true(content_batch_take(&batch, fixture.world, CONTENT_URGENT));
    assert_int_equal(items_while_waiting(), 0);
    scene_fixture_do(&fixture, "set n 7777");
    content_batch_make(&batch, fixture.scene, (struct cancel){0});
    content_batch_deliver(&batch, fixture.world);
    content_batch_finish(&batch);
    struct rect ink = ink_at(2200 * MS);
    assert_in_range(ink.x, 300, 304);
    assert_in_range(ink.width, 1, 20);
}

TEST(an_answer_that_was_on_its_way_does_not_replace_a_later_constant_text)
{
    struct content_batch batch = {.queue = QUEUE_TEXT};
    start(VAR "[text t]|text = {n}");
    scene_fixture_do(&fixture, "inc n");
    world_update(fixture.world);
    assert_true(content_batch_take(&batch, fixture.world, CONTENT_ALL));
    scene_fixture_do(&fixture, "text t Closed");
    content_batch_make(&batch, fixture.scene, (struct cancel){0});
    content_batch_deliver(&batch, fixture.world);
    content_batch_finish(&batch);
    assert_fixture_looks_like(&fixture, "[text t]|text = Closed", 0);
}

static int tear_down(void **state)
{
    (void)state;
    scene_fixture_finish(&fixture);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_text_and_a_label_show_the_present_value),
        cmocka_unit_test(a_backslash_or_a_brace_in_a_value_or_from_a_caller_is_shown_as_it_is),
        cmocka_unit_test(the_separator_joins_the_items_of_a_star),
        cmocka_unit_test(a_scenes_text_action_stays_up_to_date_until_another_replaces_it),
        cmocka_unit_test(a_missing_character_is_a_box_with_one_warning),
        cmocka_unit_test(a_text_over_the_memory_limit_keeps_the_old_words_with_one_log_line),
        cmocka_unit_test(uses_that_cannot_work_are_refused),
        cmocka_unit_test(a_value_may_name_the_text_that_an_action_changes),
        cmocka_unit_test(a_ticker_takes_the_latest_value_when_its_pass_has_ended),
        cmocka_unit_test(an_empty_ticker_starts_when_it_has_text),
        cmocka_unit_test(a_bouncing_text_goes_on_from_its_place_and_a_random_one_stays),
        cmocka_unit_test(a_value_that_changes_in_a_pause_is_shown),
        cmocka_unit_test(the_picture_does_not_depend_on_the_frames_before_it),
        cmocka_unit_test(a_ticker_keeps_its_pass_through_a_resize),
        cmocka_unit_test(only_the_words_of_a_frame_are_drawn_and_a_steady_frame_allocates_nothing),
        cmocka_unit_test(
            the_old_words_stay_while_new_ones_are_drawn_but_a_pop_up_does_not_flash_them),
        cmocka_unit_test(
            a_ticker_whose_values_change_faster_than_it_is_drawn_still_starts_its_pass),
        cmocka_unit_test(an_answer_that_was_on_its_way_does_not_replace_a_later_constant_text),
    };
    return cmocka_run_group_tests(tests, NULL, tear_down);
}
