/* [image] with {…} in its file: what the layers that use it show. */
#include "unit.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "allocations.h"
#include "encode.h"
#include "scene/content_batch.h"
#include "scene_pixels.h"
#include "temp_folder.h"

#define MS FLICKS_PER_MS
#define WHITE "[scene]|background = white|" /* the pictures are black */
#define LIVE WHITE "[var n]|value = small|[image i]|file = {n}.png|"
#define SMALL WHITE "[image i]|file = small.png|"
#define LARGE WHITE "[image i]|file = large.png|"
#define USERS                                                                                      \
    "[image other]|file = small.png|[sprite s]|image = i|anchor = bottom-right|"                   \
    "[sprite pair]|image = i, other|count = 2|anchor = center|angle = 30|opacity = 50%|"           \
    "[button b]|image = i|anchor = top-right|do = pause|"                                          \
    "[emitter e]|image = i|rate = 3|speed = 50|anchor = left"

static struct scene_fixture fixture;
static char logged[2048];

static void keep_line(void *context, const char *line)
{
    (void)context;
    snprintf(logged + strlen(logged), sizeof logged - strlen(logged), "%s\n", line);
}

static void write_picture(const char *path, struct bytes picture)
{
    write_file(path, picture);
    bytes_free(&picture);
}

static int set_up(void **state)
{
    if (temp_folder_enter(state) || mkdir("assets", 0700) || mkdir("assets/builtin", 0700))
        return -1;
    write_picture("assets/builtin/small.png", encode_png((struct size){10, 6}));
    write_picture("assets/builtin/large.png", encode_png((struct size){41, 30}));
    write_picture("assets/builtin/film.png", encode_gif((struct size){8, 8}, 3));
    write_picture("assets/builtin/x0.png", encode_png((struct size){20, 20}));
    write_file("assets/builtin/broken.png", bytes_of_text("\x89PNG\r\n"));
    return 0;
}

static void start(const char *text)
{
    scene_fixture_restart(&fixture, text, 0);
    fixture.scene->log = (struct log){keep_line, NULL};
    *logged = '\0';
}

static void assert_refused(const char *text, const char *cause)
{
    struct error error;
    assert_null(scene_of_text(text, (struct size){400, 200}, &error));
    assert_non_null(strstr(error.message, cause));
}

TEST(sprites_buttons_and_emitters_show_the_new_picture_at_their_anchors)
{
    start(LIVE USERS);
    assert_fixture_looks_like(&fixture, SMALL USERS, 500 * MS);
    scene_fixture_do(&fixture, "set n large");
    assert_fixture_looks_like(&fixture, LARGE USERS, 600 * MS);
    allocations_reset();
    scene_fixture_draw_at(&fixture, 610 * MS);
    assert_int_equal(allocations_count(), 0);
}

TEST(random_sprites_start_where_they_would_with_a_plain_image)
{
#define CROWD "[sprite s]|image = i|count = 9|position = random|speed = 20..90"
    assert_same_pixels(LIVE CROWD, SMALL CROWD, 700 * MS);
}

TEST(a_new_file_may_be_an_animation)
{
    start(LIVE "[sprite s]|image = i|frame-time = 100ms");
    scene_fixture_do(&fixture, "set n film");
    scene_fixture_draw_at(&fixture, 250 * MS);
    assert_int_equal(fixture.list.items.items[0].picture, 2);
}

TEST(a_file_that_cannot_be_used_leaves_the_last_good_picture_and_one_log_line)
{
    static const char *const cases[][2] = {
        {"set n absent", "absent.png"},    {"set n broken", "broken.png"},
        {"set n ../builtin/large", "../"}, {"set n a\\b", "a\\b"},
        {"set n x%d", "x%d.png"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start(LIVE USERS);
        scene_fixture_do(&fixture, cases[i][0]);
        scene_fixture_draw_at(&fixture, MS);
        assert_fixture_looks_like(&fixture, SMALL USERS, 2 * MS);
        assert_non_null(strstr(logged, cases[i][1]));
        assert_ptr_equal(strchr(logged, '\n'), strrchr(logged, '\n'));
    }
}

TEST(until_a_file_is_good_its_layers_are_empty)
{
    scene_fixture_restart(&fixture, WHITE "[var n]|[image i]|file = {n}.png|" USERS, 0);
    assert_fixture_looks_like(
        &fixture, SMALL "[sprite s]|image = i|anchor = center|angle = 30|opacity = 50%", MS);
}

TEST(the_picture_does_not_depend_on_the_frames_before_it)
{
    static const char text[] = LIVE
        "[timer a]|every = 170ms|do = set n large|[timer b]|every = 290ms|do = set n small|"
        "[timer c]|every = 400ms|do = burst e 3|[emitter e]|image = i|speed = 30|anchor = center|"
        "[sprite s]|image = i|count = 3|position = random|speed = 100..300|"
        "[sprite t]|image = i|anchor = right";
    start(text);
    for (int ms = 0; ms < 2100; ms += 33)
        scene_fixture_draw_at(&fixture, ms * MS);
    assert_fixture_looks_like(&fixture, text, 2100 * MS);
}

TEST(replaced_pictures_leave_the_budget)
{
    start(LIVE USERS);
    scene_fixture_draw_at(&fixture, MS);
    uint64_t used_bytes = fixture.scene->budget.used_bytes;
    scene_fixture_do(&fixture, "set n large");
    scene_fixture_draw_at(&fixture, 2 * MS);
    assert_true(fixture.scene->budget.used_bytes > used_bytes);
    scene_fixture_do(&fixture, "set n small");
    scene_fixture_draw_at(&fixture, 3 * MS);
    assert_int_equal(fixture.scene->budget.used_bytes, used_bytes);
}

TEST(a_resize_reads_the_file_for_the_new_size_or_keeps_the_last_good_picture)
{
#define FILLS "size = fill|[sprite s]|image = i"
    scene_fixture_restart(&fixture, LIVE FILLS, MS);
    scene_fixture_resize(&fixture, LIVE FILLS, (struct size){100, 50});
    scene_fixture_draw_at(&fixture, MS);
    assert_int_equal(fixture.list.batches.items[0].pictures[0]->box.width, 100);
    scene_fixture_do(&fixture, "set n absent");
    scene_fixture_draw_at(&fixture, MS);
    scene_fixture_resize(&fixture, LIVE FILLS, (struct size){400, 200});
    assert_fixture_looks_like(&fixture, SMALL "size = 100x50|[sprite s]|image = i", MS);
}

TEST(uses_that_cannot_work_are_refused)
{
    assert_refused(LIVE "[map m]|file = a.csv|tiles = i", "tiles are cut once");
    assert_refused(SMALL "watch = on|[sprite s]|image = i|collide = s", "cannot collide");
    assert_refused(LIVE "[emitter e]|image = i|loop = once", "set life");
    assert_refused(LIVE "[button b]|image = i|do = pause|overflow = shrink", "add a size");
    assert_refused("[image i]|file = x%d.png|watch = on", "numbered files");
    assert_refused("[image i]|file = absent.png|watch = on", "absent.png");
}

static int tear_down(void **state)
{
    scene_fixture_finish(&fixture);
    return temp_folder_leave(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sprites_buttons_and_emitters_show_the_new_picture_at_their_anchors),
        cmocka_unit_test(random_sprites_start_where_they_would_with_a_plain_image),
        cmocka_unit_test(a_new_file_may_be_an_animation),
        cmocka_unit_test(a_file_that_cannot_be_used_leaves_the_last_good_picture_and_one_log_line),
        cmocka_unit_test(until_a_file_is_good_its_layers_are_empty),
        cmocka_unit_test(the_picture_does_not_depend_on_the_frames_before_it),
        cmocka_unit_test(replaced_pictures_leave_the_budget),
        cmocka_unit_test(a_resize_reads_the_file_for_the_new_size_or_keeps_the_last_good_picture),
        cmocka_unit_test(uses_that_cannot_work_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
