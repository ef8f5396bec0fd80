/* Variables, events and the state file, through the library's header. */
#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "allocations.h"
#include "kmsprite.h"
#include "temp_folder.h"

static const char scene[] = "[var n]\nkeep = on\nmax = 9\non-change = emit n is {n}\n";

static struct kmsprite *open_with_state(const char *path)
{
    struct kmsprite *player = kmsprite_create();
    assert_int_equal(kmsprite_open_memory(player, 8, 8), 0);
    assert_true(!path || kmsprite_open_state(player, path) == 0);
    assert_int_equal(kmsprite_load_memory(player, scene, sizeof scene), 0);
    return player;
}

static void note_event(struct kmsprite *player, int kind, const char *name, const char *text,
                       void *notes)
{
    (void)player;
    sprintf((char *)notes + strlen(notes), "%d %s=%s|", kind, name, text);
}

TEST(a_value_is_taken_as_it_is_and_its_events_come_in_the_next_step)
{
    char notes[200] = "";
    struct kmsprite *player = open_with_state(NULL);
    kmsprite_on_event(player, note_event, notes);
    assert_int_equal(kmsprite_set_variable(player, "N", " \"{n}\\n\" "), 0);
    assert_string_equal(kmsprite_get_variable(player, "n"), " \"{n}\\n\" ");
    assert_int_equal(kmsprite_set_variable(player, "n", "12"), 0);
    assert_string_equal(notes, "");
    write_file("next.ini", (struct bytes){(const uint8_t *)scene, strlen(scene)});
    kmsprite_do(player, "scene next.ini");
    assert_int_equal(kmsprite_step(player), 1);
    assert_string_equal(notes,
                        "1 n= \"{n}\\n\" |0 =n is  \"{n}\\n\" |1 n=9|0 =n is 9|2 =next.ini|");
    kmsprite_destroy(player);
}

TEST(a_wrong_name_value_or_order_of_calls_is_an_error)
{
    struct kmsprite *player = open_with_state(NULL);
    assert_null(kmsprite_get_variable(player, "m"));
    assert_non_null(strstr(kmsprite_error(player), "there is no var \"m\""));
    assert_int_equal(kmsprite_set_variable(player, "n", "\xff"), -1);
    assert_int_equal(kmsprite_set_variable(player, "n", NULL), -1);
    assert_int_equal(kmsprite_save_state(player), -1);
    assert_int_equal(kmsprite_open_state(player, "late.json"), -1);
    assert_non_null(strstr(kmsprite_error(player), "before a scene is loaded"));
    assert_int_equal(kmsprite_set_audio(player, "off"), -1);
    assert_non_null(strstr(kmsprite_error(player), "before opening"));
    kmsprite_destroy(player);

    assert_int_equal(kmsprite_set_audio(NULL, NULL), -1);
    assert_null(kmsprite_get_variable(NULL, "n"));
    assert_int_equal(kmsprite_set_variable(NULL, "n", ""), -1);
    assert_int_equal(kmsprite_open_state(NULL, "x"), -1);
    assert_int_equal(kmsprite_save_state(NULL), -1);
    kmsprite_on_event(NULL, NULL, NULL);
    kmsprite_on_touch(NULL, NULL, NULL);
}

TEST(a_kept_value_outlasts_a_load_and_the_player)
{
    struct kmsprite *player = open_with_state("state.json");
    kmsprite_set_variable(player, "n", "007");
    assert_int_equal(kmsprite_load_memory(player, scene, sizeof scene), 0);
    assert_string_equal(kmsprite_get_variable(player, "n"), "007");
    kmsprite_set_variable(player, "n", "008");
    kmsprite_destroy(player);
    player = open_with_state("state.json");
    assert_string_equal(kmsprite_get_variable(player, "n"), "008");
    kmsprite_destroy(player);
}

TEST(a_scene_that_loads_has_its_kept_value_whichever_allocation_fails)
{
    struct kmsprite *player = open_with_state("failing.json");
    kmsprite_set_variable(player, "n", "5");
    kmsprite_destroy(player);
    bool has_failed = true;
    for (size_t n = 1; has_failed; n++) {
        player = kmsprite_create();
        assert_int_equal(kmsprite_open_memory(player, 8, 8), 0);
        allocations_fail_nth(n);
        if (kmsprite_open_state(player, "failing.json") == 0 &&
            kmsprite_load_memory(player, scene, sizeof scene) == 0)
            assert_string_equal(kmsprite_get_variable(player, "n"), "5");
        kmsprite_destroy(player);
        has_failed = allocations_failed();
        allocations_reset();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_is_taken_as_it_is_and_its_events_come_in_the_next_step),
        cmocka_unit_test(a_wrong_name_value_or_order_of_calls_is_an_error),
        cmocka_unit_test(a_kept_value_outlasts_a_load_and_the_player),
        cmocka_unit_test(a_scene_that_loads_has_its_kept_value_whichever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, temp_folder_enter, temp_folder_leave);
}
