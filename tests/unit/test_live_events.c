/* Watchers, long values, touches and the state file, in a player that runs in real time. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "allocations.h"
#include "live_player.h"

#define COUNTER "[var n]\nkeep = on\n"

/* What has arrived, with the connection left open. */
static const char *receive(int connection)
{
    static char text[400000];
    size_t length = 0;
    for (ssize_t got; (got = recv(connection, text + length, sizeof text - 1 - length, 0)) > 0;)
        length += got;
    text[length] = '\0';
    return text;
}

static int start_watching(void)
{
    int watcher = live_send("watch");
    assert_string_equal(receive(watcher), "{\"status\": 0}\n");
    return watcher;
}

static void run(const char *line)
{
    assert_string_equal(live_reply(live_send(line)), "{\"status\": 0}\n");
}

static void set_longest_value(char character)
{
    static char text[50001];
    struct error error;
    assert_true(
        player_set_variable(live.player, "n", memset(text, character, sizeof text - 1), &error));
    live_step();
}

TEST(every_watcher_gets_each_event_in_order_and_then_the_end)
{
    live_write_file("next.ini", COUNTER);
    live_start(COUNTER "on-change = emit now {n}\n");
    run("pause");
    int watchers[] = {start_watching(), start_watching()};
    shutdown(watchers[1], SHUT_WR);
    run("set n \"a\\n \\\"b\\\" {n}\"");
    close(live_send("scene next.ini"));
    live_finish_jobs();
    run("emit bye");
    player_destroy(live.player);
    live.player = NULL;
    for (int i = 0; i < 2; i++) {
        const char *at = receive(watchers[i]);
        assert_ptr_equal(at, strstr(at, "{\"event\": \"variable\", \"name\": \"n\", \"value\": "
                                        "\"a\\n \\\"b\\\" {n}\", \"scene_ms\": "));
        assert_non_null(at = strstr(at, "\"emit\", \"text\": \"now a\\n \\\"b\\\" {n}\""));
        assert_non_null(at = strstr(at, "\"scene\", \"scene\": \"next.ini\", \"scene_ms\": 0}\n"));
        assert_non_null(at = strstr(at, "\"text\": \"bye\""));
        assert_string_equal(strchr(at, '\n'), "\n{\"status\": 0}\n");
        close(watchers[i]);
    }
}

TEST(a_watcher_that_does_not_read_is_dropped_while_another_gets_everything)
{
    live_start(COUNTER);
    int idle = start_watching(), reader = start_watching();
    for (int i = 0; i < 40; i++) {
        set_longest_value((char)('a' + i % 2));
        assert_in_range(strlen(receive(reader)), 50000, 50100);
    }
    assert_string_equal(live.log,
                        "a client of `ctl watch` does not read its events, and is dropped\n");
    receive(idle);
    assert_int_equal(recv(idle, (char[1]){0}, 1, 0), 0);
    close(idle);
    close(reader);
}

TEST(the_longest_value_reaches_get_and_a_watcher_whole)
{
    live_start(COUNTER);
    int watcher = start_watching();
    set_longest_value('\x01');
    int client = live_send("get n");
    assert_int_equal(strlen(receive(client)),
                     strlen("{\"status\": 0, \"answer\": \"\"}\n") + 300000);
    size_t length = strlen(receive(watcher));
    live_step();
    assert_in_range(length + strlen(receive(watcher)), 300000, 300100);
    close(client);
    close(watcher);
}

TEST(watchers_have_slots_of_their_own_and_one_that_leaves_frees_its_slot)
{
    int watchers[MAX_WATCHERS];
    live_start(COUNTER);
    for (int i = 0; i < MAX_WATCHERS; i++)
        watchers[i] = start_watching();
    assert_non_null(strstr(live_reply(live_send("watch")), "the limit"));
    close(watchers[5]);
    watchers[5] = start_watching();
    run("emit all");
    for (int i = 0; i < MAX_WATCHERS; i++)
        assert_non_null(strstr(live_reply(watchers[i]), "\"all\""));
}

TEST(events_allocate_nothing_once_the_last_watcher_has_left)
{
    live_start("[var n]\n[timer t]\nevery = 10ms\ndo = inc n\ndo = emit {n}\n");
    close(start_watching());
    live_play_for(100);
    allocations_reset();
    live_play_for(500);
    assert_int_equal(allocations_count(), 0);
}

static bool file_has(const char *words)
{
    struct bytes text = {0};
    bool found = file_read("state.json", 1000, &text, &(struct error){0}) &&
                 strstr((const char *)text.data, words);
    bytes_free(&text);
    return found;
}

/* The time of the player stands still while its thread writes. */
static void await_file(const char *words)
{
    for (int i = 0; !file_has(words); i++) {
        assert_true(i < 20000);
        usleep(1000);
        live_step();
    }
}

TEST(a_still_scene_wakes_to_write_a_kept_value_and_then_sleeps)
{
    struct state_store *store = state_store_open("state.json", live.setup.log, &(struct error){0});
    live.setup.variables.store = store;
    live_start(COUNTER);
    run("set n 1");
    await_file("\"1\"");
    run("set n 2");
    live_play_for(4000);
    assert_true(file_has("\"1\""));
    assert_true(live.wake_ns <= monotonic_ns() + NS_PER_SECOND);
    live_play_for(1000);
    await_file("\"2\"");
    assert_true(player_save_state(live.player, &(struct error){0}));
    allocations_reset();
    live_step();
    assert_int_equal(live.wake_ns, NEVER);
    assert_int_equal(allocations_count(), 0);
    state_store_close(store);
}

TEST(keep_with_no_state_file_is_logged_once)
{
    live.setup.variables.warns_of_no_store = true;
    live_start(COUNTER "[var m]\nkeep = on\n");
    close(live_send("reload"));
    live_finish_jobs();
    assert_string_equal(live.log, "[var n] has keep = on, but its value is lost when the player "
                                  "ends; add --state FILE\n");
}

static bool keep_touch_if_asked(void *context, enum touch_phase phase, struct point at)
{
    (void)phase;
    assert_true(at.x == 51 && at.y == 51); /* the scene is shrunk to 48 pixels of the screen */
    return *(bool *)context;
}

TEST(a_touch_that_the_hook_keeps_presses_no_button)
{
    bool keeps = true;
    live.setup.hooks = (struct player_hooks){.context = &keeps, .on_touch = keep_touch_if_asked};
    live_start("[scene]\nsize = 100x100\n[var n]\n[button b]\ntext = B\nanchor = center\n"
               "do = inc n\n");
    for (int round = 0; round < 2; round++, keeps = false) {
        live_touch(POINTING_DOWN);
        live_touch(POINTING_UP);
        assert_string_equal(player_get_variable(live.player, "n", &(struct error){0}),
                            keeps ? "0" : "1");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_watcher_gets_each_event_in_order_and_then_the_end,
                                        live_set_up, live_tear_down),
        cmocka_unit_test_setup_teardown(
            a_watcher_that_does_not_read_is_dropped_while_another_gets_everything, live_set_up,
            live_tear_down),
        cmocka_unit_test_setup_teardown(the_longest_value_reaches_get_and_a_watcher_whole,
                                        live_set_up, live_tear_down),
        cmocka_unit_test_setup_teardown(
            watchers_have_slots_of_their_own_and_one_that_leaves_frees_its_slot, live_set_up,
            live_tear_down),
        cmocka_unit_test_setup_teardown(events_allocate_nothing_once_the_last_watcher_has_left,
                                        live_set_up, live_tear_down),
        cmocka_unit_test_setup_teardown(a_still_scene_wakes_to_write_a_kept_value_and_then_sleeps,
                                        live_set_up, live_tear_down),
        cmocka_unit_test_setup_teardown(keep_with_no_state_file_is_logged_once, live_set_up,
                                        live_tear_down),
        cmocka_unit_test_setup_teardown(a_touch_that_the_hook_keeps_presses_no_button, live_set_up,
                                        live_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
