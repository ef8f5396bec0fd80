/* Variables, `on-change`, `when`, and values in actions. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "base/random.h"
#include "engine/group.h"
#include "engine/variable.h"
#include "player/dispatch.h"
#include "scene/actions.h"
#include "scene_pixels.h"
#include "value_fixture.h"

#define MS FLICKS_PER_MS
#define BALL "[image ball]|file = ball.png|[sprite a]|image = ball|"
#define GO "[var go]|on-change = "

#define assert_holds(text, part)                                                                   \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        if (!strstr(whole, part))                                                                  \
            fail_msg("\"%s\" lacks \"%s\"", whole, part);                                          \
    } while (0)

static const char *value_of(const char *name)
{
    return provider_text(provider_named(name));
}

TEST(a_text_stays_as_typed_and_a_sum_is_exact)
{
    play("[var n]|[var code]|value = 007|[var empty]|value =");
    assert_string_equal(value_of("n"), "0");
    assert_string_equal(value_of("code"), "007");
    for (int i = 0; i < 10; i++)
        effects_of("inc n 0.1");
    assert_string_equal(effects_of("dec N 1.000001"), "n=-0.000001");
    assert_string_equal(effects_of("set n 1.50"), "n=1.50");
    assert_string_equal(effects_of("inc code"), "code=8");
    assert_string_equal(effects_of("inc empty"), "empty=1");
    assert_string_equal(effects_of("set n \" two  words \""), "n= two  words ");
    assert_string_equal(effects_of("set n {code}\\n{{code}"), "n={code}\\n{{code}");
}

TEST(numbers_are_clamped_and_texts_are_not)
{
    play("[var n]|min = 1|max = 9.5");
    assert_string_equal(value_of("n"), "1");
    assert_string_equal(effects_of("dec n"), "");
    assert_string_equal(effects_of("set n 99999999999999999999"), "n=9.5");
    assert_string_equal(effects_of("set n 007"), "n=007");
    assert_string_equal(effects_of("inc n 999999999999"), "n=9.5");
    assert_string_equal(effects_of("set n closed"), "n=closed");
}

TEST(inc_of_a_text_and_an_overflow_each_warn_once)
{
    play("[var n]|value = closed");
    assert_holds(effects_of("inc n"), "log [var n] stays \"closed\"");
    assert_string_equal(effects_of("dec n"), "");
    effects_of("set n -999999999999");
    assert_holds(effects_of("dec n 5"), "log [var n] stops at -999999999999.999999");
    assert_string_equal(effects_of("dec n"), "");
}

TEST(a_value_has_at_most_50000_characters)
{
    play("[var t]|value = ééééé|" GO "set t {t}{t}{t}{t}{t}{t}{t}{t}{t}{t}|on-change = emit {t}.");
    for (int i = 0; i < 3; i++)
        effects_of("inc go");
    assert_holds(effects_of("inc go"), "log \"emit\" is skipped");
    assert_int_equal(strlen(value_of("t")), 100000);
    assert_holds(effects_of("inc go"), "log [var t] keeps its value");
    assert_string_equal(effects_of("inc go"), "go=6");
    assert_int_equal(strlen(value_of("t")), 100000);
}

TEST(a_caller_cannot_set_a_text_that_is_too_long_or_not_utf8)
{
    play("[var t]");
    static char line[MAX_VALUE_CHARACTERS + 8] = "set t ";
    memset(line + 6, 'x', MAX_VALUE_CHARACTERS + 1);
    const char *lines[] = {line, "set t caf\xe9"}, *causes[] = {"50000 characters", "not UTF-8"};
    for (size_t i = 0; i < 2; i++) {
        struct action action;
        struct error error;
        assert_false(action_parse(played.scene, lines[i], FROM_CALLER, &action, &error));
        assert_holds(error.message, causes[i]);
        action_release(&action);
    }
}

TEST(each_line_sees_those_before_it_and_on_change_comes_after_the_list)
{
    play("[var n]|value = 5|on-change = emit now {n}|[var same]|on-change = emit wrong|"
         "[timer t]|after = 1s|do = inc n|do = emit saw {n}|do = inc n|do = emit saw {n}|"
         "do = set same 1|do = set same 0");
    assert_string_equal(effects_until(999 * MS), "");
    assert_string_equal(effects_until(1000 * MS), "emit saw 6, emit saw 7, n=7, emit now 7");
    assert_string_equal(effects_of("set n 7"), "");
}

TEST(a_preset_fires_nothing_and_when_starts_with_no_fade)
{
    play("[var n]|on-change = emit wrong|" BALL "when = n|fade-in = 1s|fade-out = 1s|"
         "[sprite b]|image = ball|when = not n|fade-out = 1s|[sprite c]|image = ball|parent = d|"
         "[container d]|when = n < 0");
    assert_true(variable_set(provider_named("n"), "3"));
    assert_string_equal(effects_until(0), "");
    assert_int_equal(played.list.items.count, 1);
    assert_int_equal(layer_opacity(layer_named("a"), FIXED_ONE), 255);
}

TEST(when_fades_a_layer_only_as_its_truth_changes)
{
    play("[var n]|" BALL "when = n > 1|fade-in = 1s|fade-out = 2s");
    effects_until(5000 * MS);
    assert_int_equal(played.list.items.count, 0);
    effects_of("set n 2");
    effects_until(5500 * MS);
    assert_int_equal(layer_opacity(layer_named("a"), FIXED_ONE), 128);
    effects_of("hide a");
    effects_of("set n 3");
    assert_false(layer_named("a")->shown);
    effects_of("set n 0");
    effects_of("set n 2");
    effects_until(7000 * MS);
    effects_of("set n 1");
    effects_until(8000 * MS);
    assert_int_equal(layer_opacity(layer_named("a"), FIXED_ONE), 128);
    effects_until(9000 * MS);
    assert_true(layer_named("a")->hidden);
}

TEST(a_modal_container_that_when_shows_ends_a_touch)
{
    play("[var n]|[button b]|text = Go|do = emit wrong|[container c]|modal = on|when = n");
    effects_until(0);
    world_touch(played.world, TOUCH_DOWN, (struct point){9, 9});
    effects_of("set n 1");
    world_touch(played.world, TOUCH_UP, (struct point){9, 9});
    assert_string_equal(effects_until(MS), "");
}

TEST(changes_that_set_each_other_off_warn_once_and_time_goes_on)
{
    play("[var a]|on-change = inc b|[var b]|on-change = inc a|[timer t]|every = 1s|do = inc a");
    world_report_events(played.world, false);
    assert_string_equal(
        effects_until(5000 * MS),
        "log the on-change of \"a\" is cut short, because changes keep setting each "
        "other off; end them with an if");
    play("[var n]|on-change = if n < 500: inc n");
    world_report_events(played.world, false);
    assert_string_equal(effects_of("inc n"), "");
    assert_string_equal(value_of("n"), "500");
}

TEST(a_long_chain_of_changes_is_not_cut_short)
{
    struct text_buffer text = {0};
    for (int i = 0; i < 5000; i++) {
        char section[80];
        int length = snprintf(section, sizeof section,
                              "[var v%d]|on-change = inc v%d|on-change = inc sum|", i, i + 1);
        assert_true(text_buffer_append(&text, section, length));
    }
    static const char end[] = "[var v5000]|[var sum]|on-change = set copy {sum}|[var copy]";
    assert_true(text_buffer_append(&text, end, strlen(end)));
    play(text.bytes);
    text_buffer_finish(&text);
    world_report_events(played.world, false);
    assert_string_equal(effects_of("inc v0"), "");
    assert_string_equal(value_of("v5000"), "1");
    assert_string_equal(value_of("copy"), "5000");
}

/* A layer whose `when_holds` is wrong on purpose shows whether its condition was tested. */
TEST(a_change_tests_only_the_conditions_that_read_it)
{
    play("[var n]|[var other]|" BALL "when = other");
    effects_until(0);
    layer_named("a")->when_holds = true;
    effects_of("inc n");
    assert_true(layer_named("a")->when_holds);
    effects_of("set other no");
    assert_false(layer_named("a")->when_holds);
}

TEST(values_fill_the_operands_of_any_action)
{
    play(BALL "[var n]|value = 3|[var name]|value = a|[var target]|value = n|"
              "[var on]|value = on|[timer ta]|after = 1ms|running = off|do = emit started|" GO
              "add {n}|on-change = move {name} {n}0, -{n} 0ms|on-change = blank {on}|"
              "on-change = start t{name}|on-change = set {target} {name} b|"
              "on-change = if n == \"a b\": if not go == 0: scene {name}-{go:02}.ini");
    assert_string_equal(effects_of("inc go"),
                        "go=1, blank 1, scene assets/builtin/a-01.ini, n=a b");
    assert_string_equal(effects_until(MS), "emit started");
    assert_int_equal(group_count(layer_named("a")), 4);
    assert_int_equal(layer_named("a")->properties.position[0], fixed_from_int(30));
    assert_int_equal(layer_named("a")->properties.position[1], fixed_from_int(-3));
}

static const char *effects_with_value(const char *action, const char *value)
{
    char text[400];
    snprintf(text, sizeof text, BALL "[var v]|[var dot]|value = .|" GO "%s", action);
    play(text);
    assert_true(variable_set(provider_named("v"), value));
    return effects_of("inc go") + strlen("go=1, ");
}

TEST(a_value_stays_one_value)
{
    static const char *const values[] = {"1 2", "a 5", "1,2", "\"a\"", "'a'", "", "1\n", "{go}"};
    static const char *const actions[] = {"add {v}", "move a {v}, 0", "move a 0, {v}", "hide {v}"};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        for (size_t k = 0; k < COUNT_OF(actions); k++) {
            assert_holds(effects_with_value(actions[k], values[i]), "t.ini:9: \"");
            assert_string_equal(effects_of("inc go"), "go=2");
            assert_int_equal(group_count(layer_named("a")), 1);
            assert_true(layer_named("a")->shown);
        }
    assert_string_equal(effects_with_value("emit <{v}>", "\"{go}\" \\n ; quit"),
                        "emit <\"{go}\" \\n ; quit>");
    assert_string_equal(effects_with_value("if v == {v}: emit {v}", "0 or go: quit"),
                        "emit 0 or go: quit");
}

TEST(a_value_cannot_lead_a_path_out_of_its_folder)
{
    static const char *const cases[][2] = {
        {"scene {v}.ini", "a/b"},      {"scene {v}.ini", "a\\b"}, {"scene {v}/a.ini", ".."},
        {"scene {v}{dot}/a.ini", "."}, {"scene .{v}/a.ini", "."}, {"scene {v}./a.ini", "."},
        {"scene {dot}{v}{dot}/a", ""}, {"scene .{v}./a.ini", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_holds(effects_with_value(cases[i][0], cases[i][1]), "\"scene\" is skipped");
    assert_string_equal(effects_with_value("scene ..\\x\\{v}.ini", "my menu"),
                        "scene assets/builtin/../x/my menu.ini");
    assert_string_equal(effects_with_value("scene ../{v}a.ini", ""),
                        "scene assets/builtin/../a.ini");
}

TEST(a_colon_in_a_value_does_not_end_the_condition)
{
    static const char *const cases[][2] = {
        {"if v == 11:30: emit yes", "11:30"},
        {"if v==11:30:emit yes", "11:30"},
        {"if v:02 == {go:02}:30 or v: emit yes", "1"},
        {"if v == \"a: b ; c\": emit yes ; a \"comment\"", "a: b ; c"},
        {"if v == 'say \"x\": y' : emit yes", "say \"x\": y"},
        {"if v == http://x: emit yes", "http://x"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(effects_with_value(cases[i][0], cases[i][1]), "emit yes");
}

TEST(mistakes_are_found_at_load)
{
    static const char *const cases[][2] = {
        {GO "add {go} 1 2", "too many words"},
        {GO "move a {go}, 0 soon", "\"soon\""},
        {GO "move b {go}, 0", "there is no layer \"b\""},
        {GO "move {go} 1, up", "1, up"},
        {GO "move a {go}, up", "tried as \"move a 1, up\": "},
        {GO "burst {go} 1", "no emitter"},
        {GO "{go} a", "unknown action"},
        {GO "tap {go}, 1", "stands for a finger"},
        {GO "get go", "answers a caller"},
        {GO "if go: status", "cannot follow an if"},
        {GO "if go emit x", "write a colon"},
        {GO "if go:", "no action"},
        {GO "if go = 1: quit", "write ==, !="},
        {GO "if go ==: quit", "no value"},
        {GO "if go == \"a: quit", "not closed"},
        {GO "if goo: quit", "did you mean \"go\"?"},
        {GO "if go and: quit", "follows the condition"},
        {GO "emit {go:x}", "is not a value"},
        {GO "emit {go", "is not a value"},
        {GO "emit {go:.7}", "up to 6 decimals"},
        {GO "emit {go.x}", "no path can follow"},
        {GO "set go", "no value"},
        {GO "inc go 1,5", "a number such as"},
        {GO "inc a", "add a section [var a]"},
        {"[var a.b]", "remove its \".\""},
        {"[var not]", "a word of conditions"},
        {"[var n]|min = 2|max = 1", "max is less than min"},
        {"when = (a)", "cannot have \"(\""},
        {"when =", "a name is missing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, BALL "%s", cases[i][0]);
        assert_holds(messages_of(text), cases[i][1]);
    }
}

TEST(check_follows_the_link_of_an_if_and_accepts_names_that_are_values)
{
    assert_string_equal(
        messages_of(BALL GO "if go: if go: scene b.ini|on-change = scene {go}.ini|"
                            "on-change = next {go}|on-change = hud {go}|"
                            "on-change = move a 0, {go} {go} {go}|on-change = add {go} {go}|"
                            "on-change = move {go} {go}, {go} {go} {go}"),
        "assets/builtin/b.ini");
}

TEST(a_near_name_and_a_name_without_braces_draw_warnings)
{
    assert_string_equal(
        messages_of("[var score]|on-change = emit {scroe:03} {other} {{score} {score}|"
                    "on-change = emit { score }|on-change = if score > best: quit|"
                    "on-change = if score > {best} or score == \"best\": quit|[var best]"),
        "t.ini:2: warning: \"{scroe:03}\" names no value, so it stays as it is; did you mean "
        "{score}?, t.ini:3: warning: \"{ score }\" names no value, so it stays as it is; did you "
        "mean {score}?, t.ini:4: warning: the condition compares with the word best; write {best} "
        "for its value, or \"best\" for the word");
}

TEST(the_lines_of_a_key_are_one_list_and_a_held_key_counts_once)
{
    play("[var n]|on-change = emit {n}|[keys]|a = inc n|a = inc n");
    struct error error;
    struct playback *playback =
        playback_create(played.scene, &(struct playback_config){.period_s = {1, 60}}, &error);
    world_destroy(played.world);
    played.world = playback_world(playback);
    world_report_events(played.world, true);
    struct keymap keymap = {0};
    struct key_press press = {.code = played.scene->bindings[0].code};
    assert_true(dispatch_key(playback, &keymap, NULL, press));
    press.repeat = true;
    assert_true(dispatch_key(playback, &keymap, NULL, press));
    assert_string_equal(effects_until(0), "n=2, emit 2");
    played.scene = NULL;
    played.world = NULL;
    playback_destroy(playback);
}

TEST(a_resize_keeps_values_fades_and_warnings_and_fires_nothing)
{
    play("[var n]|on-change = add {n}|" BALL "when = n|fade-in = 1s");
    assert_holds(effects_of("set n 1.5"), "\"add\" is skipped");
    effects_until(250 * MS);
    resize_played();
    assert_string_equal(effects_until(500 * MS), "");
    assert_int_equal(layer_opacity(layer_named("a"), FIXED_ONE), 128);
    assert_string_equal(effects_of("set n 1.5"), "");
    assert_string_equal(effects_of("inc n"), "n=2.5");
    assert_string_equal(effects_of("set n 0"), "n=0");
    assert_false(layer_named("a")->shown);
}

TEST(steady_changes_allocate_nothing)
{
    play("[var t]|[var n]|on-change = set t \"No. {n:06.1}\"|on-change = if t != x: emit {t}|"
         "on-change = move a {n}, 0|" BALL "when = n < 5 or t > \"No. 0007\"|"
         "[timer tick]|every = 10ms|do = inc n 0.7");
    effects_until(20 * MS);
    allocations_reset();
    for (flicks time = 30 * MS; time < 3000 * MS; time += 16 * MS)
        effects_until(time);
    assert_int_equal(allocations_count(), 0);
    assert_string_equal(value_of("t"), "No. 0209.3");
}

/* Each @ in the text becomes a random digit from 0 to 3. */
static void append_random(struct text_buffer *out, const char *text, uint64_t *seed)
{
    for (; *text; text++) {
        *seed = mix_bits(*seed + 1);
        assert_true(text_buffer_append(out, *text == '@' ? &"0123"[*seed % 4] : text, 1));
    }
}

static void write_random_scene(struct text_buffer *out, uint64_t seed)
{
    static const char *const actions[] = {
        "inc v@ 0.@5",           "dec v@",       "set v@ {v@}", "if v@ > {v@}: inc v@ @",
        "move s@ {v@}, @0 @9ms", "emit {v@:.1}", "toggle s@",   "if not v@: start t@",
        "count s@ {v@:.0}",      "set v@ @",
    };
    append_random(out, "[image ball]|file = ball.png|", &seed);
    for (int i = 0; i < 4; i++) {
        char text[600];
        const char *lines[4];
        for (size_t k = 0; k < COUNT_OF(lines); k++)
            lines[k] = actions[(seed = mix_bits(seed + 1)) % COUNT_OF(actions)];
        snprintf(text, sizeof text,
                 "[var v%d]|min = 0|max = 9|on-change = %s|[timer t%d]|every = 1@@ms|do = %s|"
                 "do = %s|do = %s|[sprite s%d]|image = ball|position = random|speed = 50..90|"
                 "when = v@ <= @ or not v@ and v@|fade-in = @@0ms|fade-out = @@0ms|",
                 i, lines[0], i, lines[1], lines[2], lines[3], i);
        append_random(out, text, &seed);
    }
}

/* Returns the last picture, and adds all effects to `effects`. */
static struct bitmap play_in_steps(const char *text, uint64_t seed, flicks longest_step,
                                   struct text_buffer *effects)
{
    const flicks end = 2000 * MS;
    play(text);
    for (flicks time = 0; time < end;) {
        time = min64(end, time + longest_step / 2 +
                              (flicks)((seed = mix_bits(seed + 1)) % (longest_step / 2)));
        const char *step = effects_until(time);
        assert_true(text_buffer_append(effects, step, strlen(step)) &&
                    text_buffer_append(effects, ", ", *step ? 2 : 0));
    }
    return pixels_of_list(&played.list, (struct size){400, 200});
}

TEST(the_picture_and_the_values_do_not_depend_on_the_frame_steps)
{
    size_t total_bytes = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        struct text_buffer text = {0}, jumped = {0}, stepped = {0};
        write_random_scene(&text, seed);
        struct bitmap first = play_in_steps(text.bytes, seed, 4000 * MS, &jumped);
        struct bitmap second = play_in_steps(text.bytes, seed, 40 * MS, &stepped);
        assert_string_equal(jumped.bytes, stepped.bytes);
        assert_memory_equal(first.pixels, second.pixels, sizeof *first.pixels * 400 * 200);
        total_bytes += jumped.length;
        free(first.pixels);
        free(second.pixels);
        text_buffer_finish(&text);
        text_buffer_finish(&jumped);
        text_buffer_finish(&stepped);
    }
    assert_true(total_bytes > 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_text_stays_as_typed_and_a_sum_is_exact),
        cmocka_unit_test(numbers_are_clamped_and_texts_are_not),
        cmocka_unit_test(inc_of_a_text_and_an_overflow_each_warn_once),
        cmocka_unit_test(a_value_has_at_most_50000_characters),
        cmocka_unit_test(a_caller_cannot_set_a_text_that_is_too_long_or_not_utf8),
        cmocka_unit_test(each_line_sees_those_before_it_and_on_change_comes_after_the_list),
        cmocka_unit_test(a_preset_fires_nothing_and_when_starts_with_no_fade),
        cmocka_unit_test(when_fades_a_layer_only_as_its_truth_changes),
        cmocka_unit_test(a_modal_container_that_when_shows_ends_a_touch),
        cmocka_unit_test(changes_that_set_each_other_off_warn_once_and_time_goes_on),
        cmocka_unit_test(a_long_chain_of_changes_is_not_cut_short),
        cmocka_unit_test(a_change_tests_only_the_conditions_that_read_it),
        cmocka_unit_test(values_fill_the_operands_of_any_action),
        cmocka_unit_test(a_value_stays_one_value),
        cmocka_unit_test(a_value_cannot_lead_a_path_out_of_its_folder),
        cmocka_unit_test(a_colon_in_a_value_does_not_end_the_condition),
        cmocka_unit_test(mistakes_are_found_at_load),
        cmocka_unit_test(check_follows_the_link_of_an_if_and_accepts_names_that_are_values),
        cmocka_unit_test(a_near_name_and_a_name_without_braces_draw_warnings),
        cmocka_unit_test(the_lines_of_a_key_are_one_list_and_a_held_key_counts_once),
        cmocka_unit_test(a_resize_keeps_values_fades_and_warnings_and_fires_nothing),
        cmocka_unit_test(steady_changes_allocate_nothing),
        cmocka_unit_test(the_picture_and_the_values_do_not_depend_on_the_frame_steps),
    };
    return cmocka_run_group_tests(tests, NULL, finish_played);
}
