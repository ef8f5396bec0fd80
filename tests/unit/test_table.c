/* [table]: its pages, and what it shows while its cells are being made. */
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "engine/pager.h"
#include "engine/table_widths.h"
#include "scene/content_batch.h"
#include "scene_pixels.h"

#define SECOND FLICKS_PER_SECOND

/* The file has the rows a to g, of which a, c, e and g are odd. */
#define TABLE                                                                                      \
    "[data d]|file = ../../tests/unit/tables/letters.csv|[var kind]|value = any|"                  \
    "[style odd]|color = red|background = navy|"                                                   \
    "[table t]|data = d|rows = 2|widths = 90, 90, 90|stripe = on|"                                 \
    "row-style = row.kind == odd: odd|"
#define PAGED TABLE "page-time = 3s|where = kind == any or row.kind == {kind}|"
#define ONLY(first, second) TABLE "where = row.name == " first " or row.name == " second "|"
#define NUMBERS "[text n]|anchor = bottom|text = "

static struct scene_fixture fixture;

static void do_at(flicks time, const char *action)
{
    scene_fixture_draw_at(&fixture, time);
    scene_fixture_do(&fixture, action);
}

TEST(a_page_turns_at_its_exact_time_with_or_without_a_text_that_follows_it)
{
    scene_fixture_restart(&fixture, PAGED, 0);
    assert_fixture_looks_like(&fixture, ONLY("a", "b"), 3 * SECOND - 1);
    assert_fixture_looks_like(&fixture, ONLY("c", "d"), 3 * SECOND);
    assert_fixture_looks_like(&fixture, ONLY("g", "g"), 12000 * SECOND - 1);
    assert_fixture_looks_like(&fixture, ONLY("a", "b"), 12000 * SECOND);

    scene_fixture_restart(&fixture, PAGED NUMBERS "{t.page}/{t.pages}", 0);
    assert_fixture_looks_like(&fixture, ONLY("a", "b") NUMBERS "1/4", 3 * SECOND - 1);
    assert_fixture_looks_like(&fixture, ONLY("c", "d") NUMBERS "2/4", 3 * SECOND);
    assert_fixture_looks_like(&fixture, ONLY("g", "g") NUMBERS "4/4", 12000 * SECOND - 1);
}

TEST(next_and_previous_wrap_and_give_the_page_its_whole_time)
{
    scene_fixture_restart(&fixture, PAGED, 0);
    do_at(2 * SECOND, "previous t");
    assert_fixture_looks_like(&fixture, ONLY("g", "g"), 5 * SECOND - 1);
    assert_fixture_looks_like(&fixture, ONLY("a", "b"), 5 * SECOND);
    scene_fixture_do(&fixture, "next t");
    scene_fixture_do(&fixture, "next t");
    assert_fixture_looks_like(&fixture, ONLY("e", "f"), 5 * SECOND);
}

TEST(a_step_sees_the_rows_that_the_action_before_it_picked)
{
    static const char text[] =
        PAGED "[timer z]|after = 1s|do = set kind any|do = previous t|do = previous t";
    scene_fixture_restart(&fixture, text, 0);
    do_at(0, "set kind odd");
    assert_fixture_looks_like(&fixture, ONLY("e", "f"), SECOND);
}

TEST(fewer_rows_leave_the_last_page_and_the_time_of_the_next_turn)
{
    scene_fixture_restart(&fixture, PAGED NUMBERS "{t.page}/{t.pages}", 0);
    do_at(10 * SECOND, "set kind odd");
    assert_fixture_looks_like(&fixture, ONLY("e", "g") NUMBERS "2/2", 12 * SECOND - 1);
    assert_fixture_looks_like(&fixture, ONLY("a", "c") NUMBERS "1/2", 12 * SECOND);
    scene_fixture_do(&fixture, "set kind none");
    assert_fixture_looks_like(&fixture, NUMBERS "1/1", 20 * SECOND);
}

TEST(a_hidden_table_waits_and_a_resize_keeps_the_page)
{
    scene_fixture_restart(&fixture, PAGED, 0);
    do_at(SECOND, "next t");
    do_at(2 * SECOND, "hide t");
    do_at(60 * SECOND, "show t");
    scene_fixture_resize(&fixture, PAGED, (struct size){400, 200});
    assert_fixture_looks_like(&fixture, ONLY("c", "d"), 62 * SECOND - 1);
    assert_fixture_looks_like(&fixture, ONLY("e", "f"), 62 * SECOND);
}

/* Draws without making the content that is asked for. */
static void assert_drawn_as(const char *other)
{
    world_update(fixture.world);
    assert_true(world_draw(fixture.world, &fixture.list));
    struct bitmap drawn = pixels_of_list(&fixture.list, fixture.scene->plan.size);
    struct bitmap expected = pixels_of_scene(other, 0);
    assert_memory_equal(drawn.pixels, expected.pixels, sizeof(color) * drawn.width * drawn.height);
    free(drawn.pixels);
    free(expected.pixels);
}

TEST(texts_and_backgrounds_stay_until_a_whole_page_is_made)
{
    struct content_batch batch = {.queue = QUEUE_TEXT};
    scene_fixture_restart(&fixture, PAGED, 0);
    scene_fixture_do(&fixture, "set kind even");
    assert_drawn_as(ONLY("a", "b"));
    assert_true(content_batch_take(&batch, fixture.world, CONTENT_ALL));
    content_batch_make(&batch, fixture.scene, (struct cancel){0});
    scene_fixture_do(&fixture, "next t");
    assert_drawn_as(ONLY("a", "b"));
    content_batch_deliver(&batch, fixture.world);
    assert_drawn_as(ONLY("b", "d"));
    content_batch_finish(&batch);
    assert_fixture_looks_like(&fixture, ONLY("f", "f"), 0);
}

TEST(a_frame_within_a_page_allocates_nothing)
{
    scene_fixture_restart(&fixture, PAGED, 0);
    allocations_reset();
    scene_fixture_draw_at(&fixture, SECOND);
    assert_int_equal(allocations_count(), 0);
}

TEST(a_pager_with_one_page_or_no_time_never_turns)
{
    struct pager pager = {.page_time = SECOND, .count = 1};
    assert_int_equal(pager_next_turn(&pager, 5 * SECOND), NEVER);
    pager = (struct pager){.page_time = NEVER, .count = 3};
    pager_step(&pager, -1, SECOND);
    assert_int_equal(pager_next_turn(&pager, 5 * SECOND), NEVER);
    assert_int_equal(pager_page(&pager, 9999 * SECOND), 2);
}

TEST(free_columns_share_the_rest_and_the_longest_gives_way_first)
{
    struct table_plan plan = {.width = 1000, .columns[1].width = 400};
    int roomy[] = {100, 0, 200}, tight[] = {100, 0, 5000};
    table_share_width(&plan, roomy, 3);
    assert_memory_equal(roomy, ((int[]){200, 400, 400}), sizeof roomy);
    table_share_width(&plan, tight, 3);
    assert_memory_equal(tight, ((int[]){100, 400, 500}), sizeof tight);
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
        cmocka_unit_test(a_page_turns_at_its_exact_time_with_or_without_a_text_that_follows_it),
        cmocka_unit_test(next_and_previous_wrap_and_give_the_page_its_whole_time),
        cmocka_unit_test(a_step_sees_the_rows_that_the_action_before_it_picked),
        cmocka_unit_test(fewer_rows_leave_the_last_page_and_the_time_of_the_next_turn),
        cmocka_unit_test(a_hidden_table_waits_and_a_resize_keeps_the_page),
        cmocka_unit_test(texts_and_backgrounds_stay_until_a_whole_page_is_made),
        cmocka_unit_test(a_frame_within_a_page_allocates_nothing),
        cmocka_unit_test(a_pager_with_one_page_or_no_time_never_turns),
        cmocka_unit_test(free_columns_share_the_rest_and_the_longest_gives_way_first),
    };
    return cmocka_run_group_tests(tests, NULL, tear_down);
}
