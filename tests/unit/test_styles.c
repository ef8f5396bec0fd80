/* [style] and `include`: what a scene gets from them, and where their mistakes are reported. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "input/input.h"
#include "player/effects.h"
#include "scene_pixels.h"
#include "temp_folder.h"

static char messages[8192], noted[1024];

/* In the text, | separates the lines. */
static void write_lines(const char *path, const char *text)
{
    char *lines = strdup(text);
    for (char *bar = lines; (bar = strchr(bar, '|'));)
        *bar = '\n';
    write_file(path, (struct bytes){(uint8_t *)lines, strlen(lines)});
    free(lines);
}

static void note_file(void *context, const char *path, bool is_watched)
{
    (void)is_watched;
    (void)context;
    text_list_add(noted, sizeof noted, path);
}

static void add_messages(const diagnostic_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        text_list_add(messages, sizeof messages, list->items[i].message);
}

/* Loads main.ini with this text, and puts its errors and warnings in `messages`. */
static struct scene *load(const char *text)
{
    write_lines("main.ini", text);
    struct diagnostics diagnostics = {0};
    *messages = *noted = '\0';
    struct scene *scene = scene_load(&(struct scene_request){.path = "main.ini",
                                                             .screen = {400, 200},
                                                             .sprites = -1,
                                                             .find_key = input_find_key,
                                                             .effects = effect_types,
                                                             .observer.note = note_file},
                                     &diagnostics);
    add_messages(&diagnostics.listed);
    add_messages(&diagnostics.warnings);
    diagnostics_finish(&diagnostics);
    return scene;
}

static void assert_messages(const char *text, const char *expected)
{
    scene_destroy(load(text));
    assert_string_equal(messages, expected);
}

TEST(a_style_gives_defaults_and_a_sections_own_key_wins)
{
    assert_same_pixels("[text a]|text = Hi|style = Big|color = lime|"
                       "[style big]|font-size = 60|color = red",
                       "[text a]|text = Hi|font-size = 60|color = lime", 0);
}

TEST(the_last_style_listed_wins_and_a_style_may_have_a_style)
{
    assert_same_pixels("[style base]|font-size = 60|color = red|position = 9, 9|"
                       "[style loud]|style = base|color = yellow|[style low]|position = 0, 70|"
                       "[text a]|text = Hi|style = loud, low",
                       "[text a]|text = Hi|font-size = 60|color = yellow|position = 0, 70", 0);
}

#define SHARED "[style s]|color = red|radius = 0|velocity = 9, 0|"
#define USERS "[text a]|text = Hi|style = s|[button b]|text = Go|do = pause|style = s|"

TEST(a_key_that_a_section_does_not_take_is_skipped)
{
    assert_messages(SHARED USERS, "");
    assert_same_pixels(SHARED USERS "position = 99, 0",
                       "[text a]|text = Hi|color = red|velocity = 9, 0|"
                       "[button b]|text = Go|do = pause|color = red|radius = 0|position = 99, 0",
                       FLICKS_PER_SECOND);
}

#define BOXED "[style s]|text = one two three|valign = bottom|do = pause|"

TEST(a_width_replaces_the_width_of_a_styles_size_and_a_size_replaces_a_styles_width)
{
    assert_same_pixels(BOXED "size = 300x150|[text a]|style = s|width = 70",
                       BOXED "[text a]|style = s|size = 70x150", 0);
    assert_same_pixels(BOXED "width = 70|[text a]|style = s|size = 300x150",
                       BOXED "[text a]|style = s|size = 300x150", 0);
    assert_same_pixels(BOXED "size = 300x150|[button a]|style = s|width = 70",
                       BOXED "[button a]|style = s|size = 70x150|width = 70", 0);
    assert_messages("[style s]|size = 9x9|width = 9|[text a]|style = s",
                    "main.ini:3: \"size\" already gives the width; keep one of the two");
}

TEST(a_sections_own_actions_replace_all_those_of_its_style)
{
    struct scene *scene = load("[style s]|on-tap = pause|on-tap = resume|"
                               "[text a]|style = s|[text b]|style = s|on-tap = hide b");
    assert_int_equal(scene->plan.layers[0].on_tap.count, 2);
    assert_int_equal(scene->plan.layers[1].on_tap.count, 1);
    scene_destroy(scene);
}

TEST(a_mistake_in_a_style_is_reported_once_at_its_own_line)
{
    assert_messages("[style s]|colour = red|" USERS,
                    "main.ini:2: unknown key \"colour\" in [style s]; did you mean \"color\"?");
    assert_messages("[style s]|every = 1s|" USERS,
                    "main.ini:2: warning: \"every\" has no effect, because no section that uses "
                    "the style has such a key; remove this line");
    assert_messages("[style s]|color = red|color = blue|" USERS,
                    "main.ini:3: \"color\" is already set on line 2; keep one of the two");
    assert_messages("[style s]|[text a]|style = z",
                    "main.ini:3: style: there is no style \"z\"; add a section [style z]");
    assert_messages("[style s]|color = red", "main.ini:1: warning: no section uses the style; add "
                                             "style = s to one, or remove the style");
    assert_messages(
        "[style a]|style = b|[style b]|style = a",
        "main.ini:4: style: the style \"a\" would use itself; remove it from this line");
}

TEST(included_sections_come_first_and_the_including_file_wins_in_scene_and_keys)
{
    write_lines("a.ini", "[scene]|size = 10x10|fps = 5|hud = lag|[text one]|"
                         "[keys]|KEY_A = pause|b = pause");
    write_lines("b.ini", "[scene]|fps = 7|include = a.ini|[text two]");
    struct scene *scene = load("[text three]|[keys]|a = hide one|a = hide two|"
                               "[scene]|size = 30x20|include = a.ini|include = ./b.ini");
    assert_string_equal(messages, "");
    assert_string_equal(noted, "main.ini, a.ini, ./b.ini");
    assert_int_equal(scene->plan.size.width, 30);
    assert_int_equal(scene->settings.fps.num, 7);
    assert_int_equal(scene->settings.hud, HUD_LAG);
    const char *const order[] = {"one", "two", "three"};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        assert_int_equal(names_need(&scene->names, NAMES_LAYER, NULL, order[i], NULL)->index, i);
    assert_int_equal(scene->binding_count, 2);
    assert_int_equal(scene->bindings[0].actions.count, 2);
    assert_string_equal(scene->bindings[0].actions.items[0].type->name, "hide");
    scene_destroy(scene);
}

TEST(each_message_names_its_own_file_and_line)
{
    write_lines("a.ini", "|[text one]|size = 1x1|width = 1|[style unused]");
    assert_messages(
        "[scene]|include = a.ini|[text one]",
        "a.ini:4: \"size\" already gives the width; keep one of the two, main.ini:3: "
        "[text one] repeats the name from line 2 of a.ini; merge the two, or rename one");
    write_lines("a.ini", "[style unused]|[scene]|include = none.ini");
    assert_messages(
        "[scene]|include = a.ini",
        "a.ini:3: include: there is no file \"none.ini\"; check its name and its folder");
    write_lines("none.ini", "");
    assert_messages("[scene]|include = a.ini", "");
    write_lines("none.ini", "[scene]|include = main.ini");
    assert_messages("[scene]|include = a.ini",
                    "none.ini:2: include: \"main.ini\" would include itself; remove this line");
}

TEST(paths_start_from_the_file_that_has_the_line)
{
    assert_int_equal(mkdir("sub", 0700), 0);
    write_lines("sub/a.ini", "[scene]|font = 1.ttf|[style s]|font = 2.ttf|[image i]|file = 3.png|"
                             "[map m]|file = 4.tmx");
    assert_null(load("[scene]|include = sub/a.ini|[text a]|style = s|[text b]|font = 5.ttf"));
    const char *const paths[] = {"sub/1.ttf", "sub/2.ttf", "sub/3.png", "sub/4.tmx", "\"5.ttf"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_non_null(strstr(messages, paths[i]));

    write_lines("sub/a.ini", "[keys]|a = scene next.ini");
    struct scene *scene = load("[scene]|include = sub/a.ini|[keys]|b = scene next.ini");
    assert_string_equal(scene->bindings[0].actions.items[0].path, "sub/next.ini");
    assert_string_equal(scene->bindings[1].actions.items[0].path, "next.ini");
    scene_destroy(scene);
    assert_int_equal(unlink("sub/a.ini") + rmdir("sub"), 0);
}

/* Each file includes the next one twice. */
static void write_chain(int length)
{
    for (int i = 1; i <= length; i++) {
        char path[32], text[128];
        snprintf(path, sizeof path, "%d.ini", i);
        snprintf(text, sizeof text, "[scene]|include = %d.ini|include = %d.ini", i + 1, i + 1);
        write_lines(path, i < length ? text : "[text last]");
    }
}

TEST(includes_nest_32_deep_and_each_file_is_read_once)
{
    write_chain(32);
    assert_messages("[scene]|include = 1.ini", "");
    write_chain(33);
    assert_messages("[scene]|include = 1.ini",
                    "32.ini:2: include: over the limit of 32 includes inside each other; include "
                    "it from the scene");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_style_gives_defaults_and_a_sections_own_key_wins),
        cmocka_unit_test(the_last_style_listed_wins_and_a_style_may_have_a_style),
        cmocka_unit_test(a_key_that_a_section_does_not_take_is_skipped),
        cmocka_unit_test(
            a_width_replaces_the_width_of_a_styles_size_and_a_size_replaces_a_styles_width),
        cmocka_unit_test(a_sections_own_actions_replace_all_those_of_its_style),
        cmocka_unit_test(a_mistake_in_a_style_is_reported_once_at_its_own_line),
        cmocka_unit_test(
            included_sections_come_first_and_the_including_file_wins_in_scene_and_keys),
        cmocka_unit_test(each_message_names_its_own_file_and_line),
        cmocka_unit_test(paths_start_from_the_file_that_has_the_line),
        cmocka_unit_test(includes_nest_32_deep_and_each_file_is_read_once),
    };
    return cmocka_run_group_tests(tests, temp_folder_enter, temp_folder_leave);
}
