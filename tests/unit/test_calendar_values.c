/* Days, times and dates as people type them. */
#include "unit.h"

#include <string.h>

#include "scene/calendar_values.h"

#define HOUR 3600

static void parse(value_parser *parser, const char *text, void *value)
{
    struct error error;
    if (!parser(text, value, &error))
        fail_msg("%s", error.message);
}

static void assert_refused(value_parser *parser, const char *text, const char *words)
{
    union {
        struct range_list ranges;
        struct date_time date_time;
    } value = {0};
    struct error error;
    if (parser(text, &value, &error))
        fail_msg("\"%s\" is accepted", text);
    if (!strstr(error.message, words))
        fail_msg("%s", error.message);
}

static void assert_range(value_parser *parser, const char *const *texts, int start, int end)
{
    for (; *texts; texts++) {
        struct range_list ranges = {0};
        parse(parser, *texts, &ranges);
        if (ranges.count != 1 || ranges.items[0].start != start || ranges.items[0].end != end)
            fail_msg("\"%s\" is %d to %d", *texts, ranges.items[0].start, ranges.items[0].end);
    }
}

#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(days_may_be_short_or_long_with_any_dash_and_may_pass_sunday)
{
    for (const char *const *text = TEXTS(
             "mon-fri, sun", "Mon – Fri; Sun", "MONDAY to Friday and Sundays", "su-fr",
             "Mon.-Fri., Sun.", "mon..fri sun", "weekdays & sun", "mo,tues,wed,thurs,fri,su,");
         *text; text++) {
        unsigned weekdays;
        parse(parse_weekdays, *text, &weekdays);
        assert_int_equal(weekdays, 0x3f);
    }
    unsigned weekdays;
    parse(parse_weekdays, "fri-mon", &weekdays);
    assert_int_equal(weekdays, 0x63);
    for (const char *const *text = TEXTS("", "s", "mon-", "montag", "1-5"); *text; text++)
        assert_refused(parse_weekdays, *text, "mon-fri");
}

TEST(times_may_have_any_usual_form)
{
    assert_range(parse_time_ranges,
                 TEXTS("06:30-17:00", "6:30 – 17:00", "6.30—17.00", "6h30-17h", "0630-1700",
                       "6:30am to 5 PM", "6:30 a.m. - 5 p.m.", "06:30:00..17", "6:30-5pm"),
                 6 * HOUR + 1800, 17 * HOUR);
    assert_range(parse_time_ranges,
                 TEXTS("12:00-24:00", "12:00-00:00", "noon-midnight", "12pm-12am"), 12 * HOUR,
                 24 * HOUR);
    assert_range(parse_time_ranges, TEXTS("22:00-06:00", "22-6", "10pm-6am"), 22 * HOUR, 30 * HOUR);
    assert_range(parse_time_ranges, TEXTS("09:00-05:00"), 9 * HOUR, 29 * HOUR);
    struct range_list ranges = {0};
    parse(parse_time_ranges, "6-11, 12:00-14:00 and 18-22", &ranges);
    assert_int_equal(ranges.count, 3);
    assert_int_equal(ranges.items[2].end, 22 * HOUR);
}

TEST(a_time_that_is_impossible_or_ambiguous_is_refused)
{
    for (const char *const *text =
             TEXTS("", "11:00", "6:60-7", "6-24:01", "24:00-6", "13pm-14", "6:5-7", "6-7 x");
         *text; text++)
        assert_refused(parse_time_ranges, *text, "such as 06:00-11:00");
    assert_refused(parse_time_ranges, "9:00-5:00", "morning or afternoon");
    assert_refused(parse_time_ranges, "1-5pm", "morning or afternoon");
    assert_refused(parse_time_ranges, "06:00-06:00", "00:00-24:00");
}

TEST(dates_start_with_the_year_and_include_the_last)
{
    const int first = 20788; /* 2026-12-01 */
    assert_range(parse_date_ranges,
                 TEXTS("2026-12-01..2026-12-24", "2026-12-1 - 2026-12-24", "2026/12/01–2026/12/24",
                       "2026.12.01..2026.12.24", "2026-12-01 to 2026-12-24",
                       "2026-12-01…2026-12-24"),
                 first, first + 24);
    assert_range(parse_date_ranges, TEXTS("2028-02-29"), 21243, 21244);
    assert_refused(parse_date_ranges, "01/12/2026", "order of day and month");
    assert_refused(parse_date_ranges, "24.12.", "order of day and month");
    assert_refused(parse_date_ranges, "2026-24-12", "no month 24");
    assert_refused(parse_date_ranges, "2100-02-29", "has no day 29");
    assert_refused(parse_date_ranges, "2026-12-24..2026-12-01", "ends before it starts");
    assert_refused(parse_date_ranges, "1969-12-31", "from 1970");
}

TEST(a_moment_is_in_the_zone_unless_it_has_an_offset)
{
    struct zone_period period = {.start = INT64_MIN, .offset = HOUR};
    const struct zone zone = {{&period, 1, 1}};
    const flicks wanted = INT64_C(1774742390) * FLICKS_PER_SECOND;
    struct date_time date_time;
    for (const char *const *text =
             TEXTS("2026-03-29 00:59:50", "2026-03-28T23:59:50Z", "2026-03-29 05:44:50+05:45",
                   "2026-03-28 20:29:50 -0330", "2026-03-28 11:59:50 pm UTC");
         *text; text++) {
        parse(parse_date_time, *text, &date_time);
        assert_int_equal(date_time_resolve(date_time, &zone), wanted);
    }
    parse(parse_date_time, "2026-03-29", &date_time);
    assert_int_equal(date_time_resolve(date_time, &zone), wanted - 3590 * FLICKS_PER_SECOND);
    parse(parse_date_time, "2026-03-29 00:59:50.25", &date_time);
    assert_int_equal(date_time_resolve(date_time, &zone), wanted + 250 * FLICKS_PER_MS);
    assert_refused(parse_date_time, "2026-03-29 00:59 CET", "such as 2026-12-31 18:30");
    assert_refused(parse_date_time, "18:30", "such as 2026-12-31 18:30");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(days_may_be_short_or_long_with_any_dash_and_may_pass_sunday),
        cmocka_unit_test(times_may_have_any_usual_form),
        cmocka_unit_test(a_time_that_is_impossible_or_ambiguous_is_refused),
        cmocka_unit_test(dates_start_with_the_year_and_include_the_last),
        cmocka_unit_test(a_moment_is_in_the_zone_unless_it_has_an_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
