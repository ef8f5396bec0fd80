/* Zones, timetables and the texts of clocks, each compared with what libc says. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock_format.h"
#include "base/file.h"
#include "base/integer.h"
#include "base/random.h"
#include "base/zone_file.h"
#include "engine/timetable.h"

#define MINUTE SECONDS_PER_MINUTE
#define DAY SECONDS_PER_DAY

/* A shift of half an hour, an offset of 5:45, changes at midnight, and a day that was skipped. */
static const char *const zone_names[] = {
    "Australia/Lord_Howe", "Asia/Kathmandu", "America/Sao_Paulo",
    "Europe/Berlin",       "Pacific/Apia",   "CET-1CEST,M3.5.0,M10.5.0/3",
};

static struct zone zone;
static struct random random_numbers = {1};

static int64_t random_below(int64_t limit)
{
    return random_next(&random_numbers) % limit;
}

/* Loads the zone, and gives libc the same. */
static void use_zone(const char *name)
{
    struct error error = {0};
    zone_finish(&zone);
    if (!zone_load(&zone, name, &error))
        fail_msg("%s", error.message);
    setenv("TZ", name, 1);
    tzset();
}

static struct tm libc_time(int64_t unix_time)
{
    struct tm fields;
    assert_non_null(localtime_r(&(time_t){unix_time}, &fields));
    return fields;
}

/* The end of what libc can tell. */
static int64_t last_time(void)
{
    return sizeof(time_t) < 8 ? INT32_MAX - 400 * DAY
                              : day_of_date((struct date){2100, 6, 1}) * DAY;
}

static void assert_as_libc(const char *name, int64_t unix_time)
{
    const struct zone_period *period = zone_period_at(&zone, unix_time);
    struct tm fields = libc_time(unix_time);
    if (period->offset != fields.tm_gmtoff || strcmp(period->abbreviation, fields.tm_zone) != 0)
        fail_msg("%s at %lld is %s, not %s", name, (long long)unix_time, period->abbreviation,
                 fields.tm_zone);
}

static void assert_zone_as_libc(const char *name)
{
    use_zone(name);
    for (size_t i = 1; i < zone.periods.count; i++) {
        int64_t start = zone.periods.items[i].start;
        for (int before = 0; before < 2 && start > 0 && start < last_time(); before++)
            assert_as_libc(name, start - before);
    }
    for (int i = 0; i < 100; i++)
        assert_as_libc(name, random_below(last_time()));
}

TEST(every_zone_of_the_system_has_the_offsets_that_libc_gives)
{
    FILE *table = fopen("/usr/share/zoneinfo/zone.tab", "re");
    int count = 0;
    assert_non_null(table);
    for (char line[512], name[128]; fgets(line, sizeof line, table);) {
        if (*line != '#' && sscanf(line, "%*s %*s %127s", name) == 1) {
            assert_zone_as_libc(name);
            count++;
        }
    }
    fclose(table);
    assert_true(count > 300);
}

TEST(a_posix_rule_has_the_offsets_that_libc_gives)
{
    static const char *const rules[] = {
        "CET-1CEST,M3.5.0,M10.5.0/3",
        "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0",
        "<-02>2<-01>,M3.5.0/-1,M10.5.0/0",
        "AAA3BBB,J60/1:30,J300",
        "AAA-3BBB,59,300/26",
        "NPT-5:45",
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        assert_zone_as_libc(rules[i]);
}

TEST(a_zone_goes_on_after_2038_whatever_the_size_of_time_t)
{
    use_zone("Europe/Berlin");
    const int64_t change = INT64_C(4109878800); /* 2100-03-28 01:00 UTC */
    assert_int_equal(zone_period_at(&zone, change - 1)->offset, 3600);
    assert_int_equal(zone_period_at(&zone, change)->offset, 7200);
}

TEST(a_skipped_time_is_the_end_of_the_gap_and_a_repeated_one_is_its_first_pass)
{
    use_zone("Europe/Berlin");
    int64_t spring = day_of_date((struct date){2026, 3, 29}) * DAY;
    int64_t autumn = day_of_date((struct date){2026, 10, 25}) * DAY;
    assert_int_equal(zone_unix_time(&zone, spring + 150 * MINUTE), spring + 60 * MINUTE);
    assert_int_equal(zone_unix_time(&zone, autumn + 150 * MINUTE), autumn + 30 * MINUTE);
    assert_int_equal(zone_unix_time(&zone, autumn + 180 * MINUTE), autumn + 120 * MINUTE);
}

static void assert_refused(const char *name, const char *words)
{
    struct zone refused;
    struct error error;
    assert_false(zone_load(&refused, name, &error));
    if (!strstr(error.message, words))
        fail_msg("%s", error.message);
}

TEST(an_unknown_zone_is_refused_with_a_cure)
{
    assert_refused("Europe/Berln", "did you mean \"Europe/Berlin\"?");
    assert_refused("new york", "did you mean \"America/New_York\"?");
    assert_refused("CEST", "such as Europe/Berlin");
    assert_refused("Europe", "such as Europe/Berlin");
    assert_refused("zone.tab", "is not a time zone");
    assert_refused("CET-1CEST,M3.5.0", "there is no time zone");
    setenv("TZ", "Mars/Olympus", 1);
    assert_refused(NULL, "the variable TZ: there is no time zone");
}

TEST(without_tzdata_a_name_asks_for_it_and_utc_still_works)
{
    setenv("TZDIR", "/nonexistent", 1);
    assert_refused("Europe/Berlin", "install the package tzdata");
    use_zone("UTC");
    unsetenv("TZDIR");
    assert_int_equal(zone_local_time(&zone, 1000), 1000);
}

TEST(a_zone_is_found_in_any_letter_case_and_with_spaces)
{
    use_zone("america/new york");
    assert_int_equal(zone_local_time(&zone, 0), -5 * SECONDS_PER_HOUR);
}

TEST(a_damaged_file_of_a_zone_is_refused_or_read_within_its_bounds)
{
    struct bytes file;
    struct error error;
    char path[64];
    int refusals = 0;
    assert_true(file_read("/usr/share/zoneinfo/Asia/Kathmandu", 1 << 20, &file, &error));
    for (size_t at = 0; at < file.size; at++) {
        FILE *copy = tmpfile();
        fwrite(file.data, 1, file.size, copy);
        fseek(copy, at, SEEK_SET);
        fputc(0xff, copy);
        fflush(copy);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(copy));
        zone_finish(&zone);
        if (zone_load(&zone, path, &error))
            assert_true(llabs(zone_local_time(&zone, 0)) < 2 * DAY);
        else
            refusals++;
        fclose(copy);
    }
    bytes_free(&file);
    assert_true(refusals > 50);
}

/* A whole minute, a day or two before a change of the zone's offset, or before 29 February. */
static int64_t random_start(void)
{
    int64_t at = zone.periods.items[random_below(zone.periods.count)].start;
    if (at < 3650 * DAY || at > last_time())
        at = day_of_date((struct date){2028, 2, 29}) * DAY;
    return at / MINUTE * MINUTE - DAY - random_below(1440) * MINUTE;
}

static struct timetable random_timetable(int64_t start)
{
    struct timetable timetable = {.zone = &zone,
                                  .weekdays = min64(random_below(200), EVERY_WEEKDAY)};
    for (int i = random_below(4); i > 0; i--) {
        /* Half of the ranges are short, and start in the hours in which clocks change. */
        bool is_near = random_below(2);
        int from = (is_near ? 92 + random_below(20) : random_below(96)) % 96 * 15 * MINUTE;
        int length = (1 + random_below(is_near ? 6 : 95)) * 15 * MINUTE;
        timetable.times.items[timetable.times.count++] = (struct range){from, from + length};
    }
    if (random_below(2)) {
        int first = start / DAY + random_below(3);
        timetable.dates = (struct range_list){{{first, first + 1 + random_below(2)}}, 1};
    }
    return timetable;
}

static bool includes_date(const struct timetable *timetable, struct tm fields, int days_back)
{
    const struct range dates = timetable->dates.items[0];
    fields.tm_mday -= days_back;
    int64_t day = timegm(&fields) / DAY;
    return timetable->weekdays >> fields.tm_wday & 1 &&
           (timetable->dates.count == 0 || (day >= dates.start && day < dates.end));
}

static bool holds_by_libc(const struct timetable *timetable, int64_t unix_time)
{
    struct tm fields = libc_time(unix_time);
    int second = fields.tm_hour * 3600 + fields.tm_min * 60;
    for (int i = 0; i < timetable->times.count; i++) {
        struct range range = timetable->times.items[i];
        if ((second >= range.start && second < range.end && includes_date(timetable, fields, 0)) ||
            (second < range.end - DAY && includes_date(timetable, fields, 1)))
            return true;
    }
    return timetable->times.count == 0 && includes_date(timetable, fields, 0);
}

TEST(a_timetable_changes_exactly_when_the_local_time_of_libc_says)
{
    int changes = 0;
    for (int round = 0; round < 120; round++) {
        use_zone(zone_names[round % COUNT_OF(zone_names)]);
        const int64_t start = random_start();
        const struct timetable timetable = random_timetable(start);
        bool holds = timetable_holds(&timetable, start);
        int64_t change = timetable_next_change(&timetable, start);
        for (int64_t at = start; at < start + 3 * DAY; at += MINUTE) {
            if (at == change) {
                holds = !holds;
                change = timetable_next_change(&timetable, at);
                changes++;
            }
            assert_int_equal(holds, holds_by_libc(&timetable, at));
            assert_int_equal(holds, timetable_holds(&timetable, at + 59));
        }
    }
    assert_true(changes > 300);
}

static locale_t english;

static const char *text_at(const struct clock_format *format, int64_t unix_time)
{
    static char text[CLOCK_TEXT_BYTES];
    assert_true(clock_format_write(format, unix_time, text));
    return text;
}

TEST(a_clock_has_the_text_of_strftime)
{
    const struct clock_format format = {
        "%a %A %b %B %c %C %d %D %e %F %g %G %H %I %j %k %l %m %M %n %p %P %r %R %S %T %u %U %V "
        "%w %W %x %X %y %Y %z %Z %% %-d %_m %^a %4H %Ey é",
        &zone, english, false, 0};
    char wanted[CLOCK_TEXT_BYTES];
    for (int round = 0; round < 1200; round++) {
        if (round % 200 == 0)
            use_zone(zone_names[round / 200]);
        int64_t at = random_below(last_time());
        struct tm fields = libc_time(at);
        strftime(wanted, sizeof wanted, format.text, &fields);
        assert_string_equal(text_at(&format, at), wanted);
    }
}

TEST(a_clock_is_due_exactly_when_its_text_changes)
{
    static const char *const texts[] = {"%H:%M", "%H", "%p", "%A", "%B", "%d %Z", "%x"};
    for (size_t round = 0; round < COUNT_OF(texts) * COUNT_OF(zone_names); round++) {
        use_zone(zone_names[round % COUNT_OF(zone_names)]);
        const struct clock_format format = {texts[round % COUNT_OF(texts)], &zone, english, false,
                                            0};
        char before[64] = "", now[64];
        int64_t start = random_start(), change = start;
        for (int64_t at = start; at < start + 3 * DAY; at += MINUTE) {
            struct tm fields = libc_time(at);
            strftime(now, sizeof now, format.text, &fields);
            assert_int_equal(at == change, strcmp(before, now) != 0);
            if (at == change)
                change = clock_format_next_change(&format, at);
            memcpy(before, now, sizeof now);
        }
    }
}

TEST(a_countdown_counts_a_unit_that_it_lacks_in_the_next_one_and_stops_at_zero)
{
    static const struct {
        const char *format, *text, *at_end;
        int64_t next_change;
    } cases[] = {
        {"%d days %H:%M:%S", "2 days 03:04:05", "0 days 00:00:00", 1},
        {"%02d %-H %_M", "02 3  4", "00 0  0", 6},
        {"%T", "51:04:05", "00:00:00", 1},
        {"%d %R", "2 03:04", "0 00:00", 6},
        {"%M%%", "3064%", "00%", 6},
        {"%d", "2", "0", 3 * 3600 + 4 * 60 + 6},
    };
    const int64_t until = 2 * DAY + 3 * SECONDS_PER_HOUR + 4 * MINUTE + 5;
    use_zone("UTC");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct clock_format format = {cases[i].format, &zone, english, true, until};
        assert_string_equal(text_at(&format, 0), cases[i].text);
        assert_int_equal(clock_format_next_change(&format, 0), cases[i].next_change);
        assert_string_equal(text_at(&format, until + DAY), cases[i].at_end);
        assert_true(clock_format_next_change(&format, until) == INT64_MAX);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_zone_of_the_system_has_the_offsets_that_libc_gives),
        cmocka_unit_test(a_posix_rule_has_the_offsets_that_libc_gives),
        cmocka_unit_test(a_zone_goes_on_after_2038_whatever_the_size_of_time_t),
        cmocka_unit_test(a_skipped_time_is_the_end_of_the_gap_and_a_repeated_one_is_its_first_pass),
        cmocka_unit_test(an_unknown_zone_is_refused_with_a_cure),
        cmocka_unit_test(without_tzdata_a_name_asks_for_it_and_utc_still_works),
        cmocka_unit_test(a_zone_is_found_in_any_letter_case_and_with_spaces),
        cmocka_unit_test(a_damaged_file_of_a_zone_is_refused_or_read_within_its_bounds),
        cmocka_unit_test(a_timetable_changes_exactly_when_the_local_time_of_libc_says),
        cmocka_unit_test(a_clock_has_the_text_of_strftime),
        cmocka_unit_test(a_clock_is_due_exactly_when_its_text_changes),
        cmocka_unit_test(a_countdown_counts_a_unit_that_it_lacks_in_the_next_one_and_stops_at_zero),
    };
    english = newlocale(LC_TIME_MASK, "C", (locale_t)0);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    freelocale(english);
    zone_finish(&zone);
    return failures;
}
