/* libkmsprite, through its header alone. */
#include "unit.h"

#include <poll.h>
#include <string.h>

#include "kmsprite.h"

/* One red pixel. */
static const uint8_t red_bmp[58] = {
    'B', 'M', 58, [10] = 54, [14] = 40, [18] = 1, [22] = 1, [26] = 1, [28] = 24, [56] = 255};

static struct kmsprite *open_with(const char *scene)
{
    struct kmsprite *player = kmsprite_create();
    assert_int_equal(kmsprite_open_memory(player, 80, 70), 0);
    assert_int_equal(kmsprite_load_memory(player, scene, strlen(scene)), 0);
    return player;
}

static uint32_t pixel(struct kmsprite *player, int x, int y)
{
    int stride;
    const uint32_t *pixels = kmsprite_pixels(player, &stride);
    assert_non_null(pixels);
    return pixels[y * stride + x] & 0xffffff;
}

TEST(keys_type_into_an_input_whose_code_fills_a_bar)
{
    struct kmsprite *player =
        open_with("[var v]\n[input code]\non-enter = set v {code}\n[box bar]\nfill = v");
    assert_int_equal(kmsprite_do(player, "key kp5"), 0);
    assert_int_equal(kmsprite_do(player, "type code 0"), 0);
    assert_int_equal(kmsprite_do(player, "key enter"), 0);
    assert_int_equal(kmsprite_step(player), 1);
    assert_int_equal(pixel(player, 39, 0), 0xffffff);
    assert_int_equal(pixel(player, 40, 0), 0);
    kmsprite_destroy(player);
}

TEST(sprites_are_added_moved_and_removed_over_the_scene)
{
    struct kmsprite *player = open_with("[scene]\nbackground = blue");
    struct kmsprite_picture *red = kmsprite_picture_load_memory(player, red_bmp, sizeof red_bmp);
    struct kmsprite_picture *ball = kmsprite_picture_load(player, "assets/builtin/ball.png");
    struct kmsprite_sprite *under = kmsprite_sprite_add(player, ball, 0, 0);
    struct kmsprite_sprite *dot = kmsprite_sprite_add(player, red, 32, 32);
    assert_int_equal(kmsprite_step(player), 1);
    assert_int_equal(pixel(player, 32, 32), 0xff0000);
    assert_int_not_equal(pixel(player, 33, 32), 0x0000ff);

    kmsprite_sprite_remove(under);
    kmsprite_sprite_move(dot, 79, 69);
    assert_int_equal(poll(&(struct pollfd){.fd = kmsprite_fd(player), .events = POLLIN}, 1, -1), 1);
    assert_int_equal(kmsprite_step(player), 1);
    assert_int_equal(pixel(player, 32, 32), 0x0000ff);
    assert_int_equal(pixel(player, 79, 69), 0xff0000);
    kmsprite_destroy(player);
}

struct tally {
    int frames, ticks;
};

static void count_frame(struct kmsprite *player, int lag, void *data)
{
    assert_int_equal(lag, 0);
    assert_int_equal(kmsprite_step(player), -1);
    ((struct tally *)data)->frames++;
}

static void count_tick(struct kmsprite *player, const char *name, void *data)
{
    assert_string_equal(name, "tick");
    if (++((struct tally *)data)->ticks == 4)
        assert_int_equal(kmsprite_do(player, "quit"), 0);
}

TEST(callbacks_come_for_frames_and_timers_until_quit)
{
    struct kmsprite *player = open_with("[timer tick]\nevery = 250ms\ndo = none");
    struct tally tally = {0};
    kmsprite_on_frame(player, count_frame, &tally);
    kmsprite_on_timer(player, count_tick, &tally);
    assert_int_equal(kmsprite_run(player), 0);
    assert_true(tally.frames == 60 && tally.ticks == 4);
    kmsprite_destroy(player);
}

static void assert_fails(struct kmsprite *player, int status, const char *cause)
{
    assert_int_equal(status, -1);
    assert_non_null(strstr(kmsprite_error(player), cause));
}

TEST(a_failure_says_why_and_leaves_the_scene_playing)
{
    struct kmsprite *player = kmsprite_create();
    assert_fails(player, kmsprite_step(player), "kmsprite_open_memory() first");
    assert_fails(player, kmsprite_open_memory(player, 0, 5), "0x5");
    kmsprite_destroy(player);

    player = open_with("[scene]\nsize = 8x7\nbackground = lime");
    assert_fails(player, kmsprite_load_memory(player, "[scene]\nsiz = 1", 15), ":2: unknown key");
    assert_fails(player, kmsprite_load(player, "missing.ini"), "missing.ini");
    assert_fails(player, kmsprite_do(player, "status"), "ctl");
    assert_fails(player, kmsprite_picture_load_memory(player, red_bmp, 30) ? 0 : -1, "cut off");
    assert_int_equal(kmsprite_do(player, "scene missing.ini"), 0);
    assert_fails(player, kmsprite_step(player), "missing.ini");

    int width, height;
    kmsprite_size(player, &width, &height);
    assert_true(width == 8 && height == 7 && kmsprite_step(player) == 1);
    assert_int_equal(pixel(player, 79, 69), 0x00ff00);
    kmsprite_destroy(player);
}

TEST(a_missing_or_foreign_argument_is_refused)
{
    struct kmsprite *player = open_with("[scene]"), *other = open_with("[scene]");
    assert_fails(player, kmsprite_load(player, NULL), "path is NULL or empty");
    assert_fails(player, kmsprite_load(player, ""), "path is NULL or empty");
    assert_fails(player, kmsprite_do(player, NULL), "action is NULL");
    struct kmsprite_picture *picture = kmsprite_picture_load(player, NULL);
    kmsprite_sprite_move(kmsprite_sprite_add(player, picture, 0, 0), 1, 1);
    assert_fails(player, picture ? 0 : -1, "picture's path");

    picture = kmsprite_picture_load_memory(other, red_bmp, sizeof red_bmp);
    assert_fails(player, kmsprite_sprite_add(player, picture, 0, 0) ? 0 : -1, "another player's");
    kmsprite_destroy(player);
    kmsprite_destroy(other);
}

TEST(a_load_goes_over_an_earlier_change_of_scene)
{
    struct kmsprite *player = open_with("[scene]");
    assert_int_equal(kmsprite_do(player, "scene assets/scenes/teartest.ini"), 0);
    assert_int_equal(kmsprite_load_memory(player, "[scene]\nbackground=blue", 23), 0);
    assert_int_equal(kmsprite_step(player), 1);
    assert_int_equal(pixel(player, 40, 35), 0x0000ff);
    kmsprite_destroy(player);
}

TEST(every_function_takes_the_null_of_a_failed_call)
{
    int width = 1, height = 1;
    assert_true(kmsprite_open_display(NULL, NULL) == -1 && kmsprite_open_memory(NULL, 8, 8) == -1);
    assert_true(kmsprite_load(NULL, "a") == -1 && kmsprite_load_memory(NULL, "[scene]", 7) == -1);
    assert_true(kmsprite_do(NULL, "quit") == -1 && kmsprite_fd(NULL) == -1);
    assert_true(kmsprite_step(NULL) == -1 && kmsprite_run(NULL) == -1);
    assert_null(kmsprite_pixels(NULL, NULL));
    assert_null(kmsprite_picture_load(NULL, "assets/builtin/ball.png"));
    assert_null(kmsprite_picture_load_memory(NULL, red_bmp, sizeof red_bmp));
    kmsprite_on_frame(NULL, count_frame, NULL);
    kmsprite_on_key(NULL, NULL, NULL);
    kmsprite_on_timer(NULL, count_tick, NULL);
    kmsprite_size(NULL, &width, NULL);
    assert_int_equal(width, 0);

    struct kmsprite *player = open_with("[scene]");
    kmsprite_picture_size(kmsprite_picture_load(player, "missing.png"), NULL, &height);
    assert_int_equal(height, 0);
    assert_non_null(strstr(kmsprite_error(player), "missing.png"));
    kmsprite_size(player, &width, NULL);
    assert_int_equal(width, 80);
    assert_fails(player, kmsprite_load_memory(player, NULL, 100), "NULL");
    assert_fails(player, kmsprite_picture_load_memory(player, NULL, 100) ? 0 : -1, "NULL");
    assert_null(kmsprite_sprite_add(NULL, kmsprite_picture_load_memory(player, red_bmp, 58), 0, 0));
    kmsprite_destroy(player);
}

TEST(a_final_nul_and_a_line_end_are_not_part_of_the_text)
{
    static const char scene[] = "[scene]\nbackground = blue";
    struct kmsprite *player = open_with("[scene]");
    assert_int_equal(kmsprite_load_memory(player, scene, sizeof scene), 0);
    assert_int_equal(kmsprite_step(player), 1);
    assert_int_equal(pixel(player, 0, 0), 0x0000ff);
    assert_int_equal(kmsprite_do(player, "blank on\r\n"), 0);
    assert_int_equal(kmsprite_step(player), 1);
    assert_int_equal(pixel(player, 0, 0), 0);
    assert_int_equal(kmsprite_do(player, "quit\n"), 0);
    assert_int_equal(kmsprite_step(player), 0);
    kmsprite_destroy(player);
}

static void destroy_in_callback(struct kmsprite *player, const char *name, void *calls)
{
    (void)name;
    ++*(int *)calls;
    kmsprite_destroy(player);
}

TEST(a_callback_may_destroy_its_player)
{
    struct kmsprite *player = open_with("[timer tick]\nevery = 1ms\ndo = none");
    int calls = 0;
    kmsprite_on_timer(player, destroy_in_callback, &calls);
    assert_int_equal(kmsprite_run(player), 0);
    assert_int_equal(calls, 1);
}

TEST(sprites_come_in_with_the_new_scene_and_the_first_scene_has_no_transition)
{
    static const char next[] = "[scene]\nbackground = lime\ntransition = slide-left 1s";
    struct kmsprite *player = open_with("[scene]\nbackground = blue\ntransition = fade 1s");
    kmsprite_sprite_add(player, kmsprite_picture_load_memory(player, red_bmp, sizeof red_bmp), 5,
                        0);
    assert_int_equal(kmsprite_step(player), 1);
    assert_int_equal(pixel(player, 0, 0), 0x0000ff);
    assert_int_equal(kmsprite_load_memory(player, next, strlen(next)), 0);
    for (int frame = 0; frame <= 30; frame++)
        assert_int_equal(kmsprite_step(player), 1);
    assert_int_equal(pixel(player, 39, 0), 0x0000ff);
    assert_int_equal(pixel(player, 40, 0), 0x00ff00);
    assert_int_equal(pixel(player, 45, 0), 0xff0000);
    kmsprite_destroy(player);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_type_into_an_input_whose_code_fills_a_bar),
        cmocka_unit_test(sprites_are_added_moved_and_removed_over_the_scene),
        cmocka_unit_test(callbacks_come_for_frames_and_timers_until_quit),
        cmocka_unit_test(a_failure_says_why_and_leaves_the_scene_playing),
        cmocka_unit_test(a_missing_or_foreign_argument_is_refused),
        cmocka_unit_test(a_load_goes_over_an_earlier_change_of_scene),
        cmocka_unit_test(every_function_takes_the_null_of_a_failed_call),
        cmocka_unit_test(a_final_nul_and_a_line_end_are_not_part_of_the_text),
        cmocka_unit_test(a_callback_may_destroy_its_player),
        cmocka_unit_test(sprites_come_in_with_the_new_scene_and_the_first_scene_has_no_transition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
