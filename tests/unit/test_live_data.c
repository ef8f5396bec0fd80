/* [data] in a player that runs: files that change, break and return, through changes of scene. */
#include "unit.h"

#include <fcntl.h>
#include <linux/input-event-codes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "allocations.h"
#include "kmsprite.h"
#include "live_player.h"

#define SCENE                                                                                      \
    "[data d]\nfile = d.csv\non-change = inc changes\n[var changes]\n[var shown]\n"                \
    "[keys]\nf1 = set shown \"<{d.0.price}>\"\n"
#define ROWS(price) "name,price\ntea," price "\n"

static void start(const char *scene)
{
    live.setup.request.allows_broken_data = true;
    live_start(scene);
    live_finish_jobs();
}

static void assert_state(const char *price, const char *changes, int log_lines)
{
    char shown[32];
    live_finish_jobs();
    live_press(KEY_F1);
    snprintf(shown, sizeof shown, "<%s>", price);
    live_assert_variable("shown", shown);
    live_assert_variable("changes", changes);
    for (const char *at = live.log; (at = strstr(at, "d.csv")); at++)
        log_lines--;
    if (log_lines != 0)
        fail_msg("the log is: %s", live.log);
}

static void send_and_finish(const char *action)
{
    int connection = live_send(action);
    live_finish_jobs();
    assert_string_equal(live_reply(connection), "{\"status\": 0}\n");
}

static bool wakes(void)
{
    return poll(&(struct pollfd){.fd = player_fd(live.player), .events = POLLIN}, 1, 0) == 1;
}

TEST(on_change_fires_for_different_content_and_never_at_load)
{
    live_write_file("d.csv", ROWS("1"));
    start(SCENE);
    assert_state("1", "0", 0);
    live_write_file("d.csv", "name;price\r\ntea;1\r\n");
    assert_state("1", "0", 0);
    live_write_file("new", ROWS("2.50"));
    assert_return_code(rename("new", "d.csv"), 0);
    assert_true(wakes());
    assert_state("2.50", "1", 0);
    live_write_file("d.csv", ROWS("1"));
    assert_state("1", "2", 0);
}

TEST(each_section_keeps_its_header_row_when_a_shared_file_changes)
{
    live_write_file("d.csv", "list,monday\n" ROWS("1"));
    start("[data whole]\nfile = d.csv\n[data d]\nfile = d.csv\nheader = 2\n");
    live_write_file("d.csv", "list,friday\n" ROWS("2"));
    live_finish_jobs();
    live_assert_variable("d.0.price", "2");
    live_assert_variable("whole.0.friday", "price");
}

TEST(a_file_that_is_still_open_for_writing_is_not_shown)
{
    live_write_file("d.csv", ROWS("1"));
    start(SCENE);
    /* The read of this change is under way, or done, when the next writer starts. */
    live_write_file("d.csv", ROWS("1"));
    live_step();
    int fd = open("d.csv", O_WRONLY | O_TRUNC);
    dprintf(fd, "name,price\ntea,2");
    assert_state("1", "0", 0);
    dprintf(fd, "5\n");
    close(fd);
    assert_state("25", "1", 0);
}

TEST(a_broken_file_leaves_the_last_content_and_one_log_line_until_it_is_good)
{
    live_write_file("d.csv", ROWS("1"));
    start(SCENE);
    live_write_file("d.csv", ROWS("\"2"));
    assert_state("1", "0", 1);
    assert_non_null(strstr(live.log, "d.csv: line 2: a cell starts with a quote"));
    live_write_file("d.csv", "");
    assert_state("1", "0", 1);
    unlink("d.csv");
    assert_state("1", "0", 1);
    assert_return_code(mkfifo("d.csv", 0600), 0);
    assert_state("1", "0", 1);
    unlink("d.csv");
    live_write_file("d.csv", ROWS("1"));
    assert_state("1", "0", 1);
    assert_return_code(truncate("d.csv", (16 << 20) + 1), 0);
    close(open("d.csv", O_WRONLY));
    assert_state("1", "0", 2);
    assert_non_null(strstr(live.log, "over the limit of 16 MiB"));
    live_write_file("d.csv", ROWS("3"));
    assert_state("3", "1", 2);
}

TEST(a_file_that_is_missing_at_the_start_is_empty_until_it_comes)
{
    start(SCENE "[data same]\nfile = d.csv\non-change = inc changes 10");
    assert_state("", "0", 1);
    assert_non_null(strstr(live.log, "there is no file \"d.csv\""));
    live_write_file("d.csv", ROWS("1"));
    assert_state("1", "11", 1);
}

TEST(a_change_between_the_load_and_the_first_frame_is_noticed)
{
    struct error error;
    live_write_file("d.csv", ROWS("1"));
    live_write_file("first.ini", SCENE);
    live.setup.request.path = "first.ini";
    live.setup.request.screen = output_screen_size(&live.setup.output);
    struct scene *scene = scene_open(&live.setup.request, &error);
    live_write_file("d.csv", ROWS("2"));
    live.player = player_create(&live.setup, scene, &error);
    assert_state("2", "1", 0);
}

TEST(only_a_changed_file_costs_a_frame_a_wake_or_an_allocation)
{
    live_write_file("d.csv", ROWS("1"));
    start(SCENE "[text t]\ntext = {d.0.price}\nfont-size = 10");
    live_play_for(100);
    int64_t frames = live_report("frames");
    allocations_reset();
    live_play_for(5000);
    assert_int_equal(allocations_count(), 0);
    assert_false(wakes());
    assert_int_equal(live.wake_ns, NEVER);
    assert_int_equal(live_report("frames"), frames);

    live_write_file("d.csv", ROWS("2"));
    live_finish_jobs();
    live_play_for(100);
    assert_in_range(live_report("frames"), frames + 1, frames + 2);
}

#define TABLE "[table t]\ndata = d\ncolumns = price\nrows = 1\nfont-size = 10\npage-time = 1s\n"

static int64_t frames_within(int64_t duration_ms)
{
    int64_t before = live_report("frames");
    for (int64_t ms = 0; ms < duration_ms; ms += 100) {
        live_finish_jobs();
        live_play_for(100);
    }
    return live_report("frames") - before;
}

TEST(a_table_costs_frames_only_for_changes_and_page_turns)
{
    live_write_file("d.csv", ROWS("1"));
    start(SCENE TABLE);
    live_play_for(100);
    assert_int_equal(frames_within(5000), 0);
    assert_int_equal(live.wake_ns, NEVER);
    live_write_file("d.csv", ROWS("2") "cake,3\n");
    assert_in_range(frames_within(200), 1, 2);
    assert_in_range(frames_within(3000), 3, 6);
}

TEST(a_table_fills_when_its_file_comes_and_logs_a_lost_column_once)
{
    start(SCENE "f2 = set shown {t.pages}\n" TABLE);
    live_write_file("d.csv", ROWS("1") "cake,3\n");
    live_finish_jobs();
    live_press(KEY_F2);
    live_assert_variable("shown", "2");
    live_write_file("d.csv", "name,cost\ntea,1\n");
    frames_within(100);
    live_write_file("d.csv", "name,cost\ntea,2\n");
    frames_within(100);
    const char *line = strstr(live.log, "[table t] columns: the data has no column \"price\"");
    assert_non_null(line);
    assert_null(strstr(line + 1, "[table t]"));
}

TEST(changes_are_taken_while_the_display_is_blank_and_their_effects_run)
{
    live_write_file("d.csv", ROWS("1"));
    live_write_file("other.ini", "[scene]");
    start("[data d]\nfile = d.csv\non-change = if d.0.price == 2: scene other.ini");
    send_and_finish("blank on");
    live_play_for(100);
    live_write_file("d.csv", ROWS("2"));
    live_finish_jobs();
    assert_string_equal(player_stats(live.player).path, "other.ini");
    live_play_for(100);
    live_write_file("d.csv", "");
    assert_false(wakes());
}

TEST(the_last_good_content_outlasts_a_resize_and_a_change_of_scene)
{
    live_write_file("d.csv", ROWS("1"));
    live_write_file("other.ini", "[scene]\ntransition = fade 1s\n" SCENE);
    start(SCENE);
    live_write_file("d.csv", "");
    assert_state("1", "0", 1);

    live_plug_in_larger_screen();
    live_play_for(1000);
    assert_state("1", "0", 1);
    assert_int_equal(player_stats(live.player).scene_size.width, 80);

    send_and_finish("scene other.ini");
    live_play_for(100);
    assert_state("1", "0", 1);
    live_write_file("d.csv", ROWS("2"));
    assert_state("2", "1", 1);
    live_play_for(2000);
}

TEST(data_counts_in_the_scenes_memory_and_old_content_is_given_back)
{
    static char large[40000] = ROWS("9");
    for (size_t i = strlen(large); i < sizeof large - 1; i++)
        large[i] = i % 2 ? 'x' : '\n';
    live.setup.request.max_memory = 1 << 20;
    live_write_file("d.csv", ROWS("1"));
    start(SCENE);
    live_write_file("d.csv", large);
    assert_state("1", "0", 1);
    assert_non_null(strstr(live.log, "raise --max-memory"));

    /* Two trees of this size fit, and three do not. */
    large[12000] = '\0';
    for (int digit = '2'; digit <= '7'; digit++) {
        large[strlen(ROWS("")) - 1] = (char)digit;
        live_write_file("d.csv", large);
        assert_state((char[]){(char)digit, '\0'}, (char[]){(char)(digit - 1), '\0'}, 1);
    }
}

TEST(any_failed_allocation_during_a_change_is_survived)
{
    live_write_file("d.csv", ROWS("1"));
    start(SCENE);
    for (size_t n = 1; n == 1 || allocations_failed(); n++) {
        live_write_file("new", n % 2 ? ROWS("2") : ROWS("3"));
        assert_return_code(rename("new", "d.csv"), 0);
        allocations_fail_nth(n);
        live_finish_jobs();
    }
    allocations_reset();
    live_write_file("d.csv", ROWS("4"));
    live_finish_jobs();
    live_press(KEY_F1);
    live_assert_variable("shown", "<4>");
}

TEST(the_library_shows_a_change_at_its_next_step)
{
    static const char scene[] = "[data d]\nfile = d.json\n[button flag]\ntext = a\nsize = 80x80\n"
                                "do = hud off\nwhen = d.flag\n";
    struct kmsprite *player = kmsprite_create();
    assert_int_equal(kmsprite_open_memory(player, 80, 80), 0);
    assert_int_equal(kmsprite_load_memory(player, scene, strlen(scene)), 0);
    for (int round = 0; round < 4; round++) {
        if (round > 0)
            live_write_file("d.json", round % 2 ? "{\"flag\": true}" : "{\"flag\": false}");
        assert_int_equal(kmsprite_step(player), 1);
        assert_int_equal((kmsprite_pixels(player, NULL)[40] & 0xffffff) != 0, round % 2);
    }
    kmsprite_destroy(player);
}

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, live_set_up, live_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(on_change_fires_for_different_content_and_never_at_load),
        LIVE_TEST(each_section_keeps_its_header_row_when_a_shared_file_changes),
        LIVE_TEST(a_file_that_is_still_open_for_writing_is_not_shown),
        LIVE_TEST(a_broken_file_leaves_the_last_content_and_one_log_line_until_it_is_good),
        LIVE_TEST(a_file_that_is_missing_at_the_start_is_empty_until_it_comes),
        LIVE_TEST(a_change_between_the_load_and_the_first_frame_is_noticed),
        LIVE_TEST(only_a_changed_file_costs_a_frame_a_wake_or_an_allocation),
        LIVE_TEST(a_table_costs_frames_only_for_changes_and_page_turns),
        LIVE_TEST(a_table_fills_when_its_file_comes_and_logs_a_lost_column_once),
        LIVE_TEST(changes_are_taken_while_the_display_is_blank_and_their_effects_run),
        LIVE_TEST(the_last_good_content_outlasts_a_resize_and_a_change_of_scene),
        LIVE_TEST(data_counts_in_the_scenes_memory_and_old_content_is_given_back),
        LIVE_TEST(any_failed_allocation_during_a_change_is_survived),
        LIVE_TEST(the_library_shows_a_change_at_its_next_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
