/* [schedule NAME] */
#include "engine/schedule.h"
#include "scene/calendar_values.h"
#include "scene/live_options.h"
#include "scene/section_type.h"
#include "scene/zones.h"

static const struct key keys[] = {
    {"days", parse_weekdays, offsetof(struct timetable, weekdays)},
    {"time", parse_time_ranges, offsetof(struct timetable, times)},
    {"dates", parse_date_ranges, offsetof(struct timetable, dates)},
    {"zone", parse_elsewhere, 0},
    ACTIONS_KEY("on-start"),
    ACTIONS_KEY("on-end"),
    {0},
};

static void read_schedule(struct scene_parser *parser, const struct section *section,
                          const struct name *self)
{
    struct timetable *timetable = &((struct schedule_plan *)self->data)->timetable;
    provider_options_init(parser, self, &schedule_ops);
    parser->scene->plan.uses_wall_time = true;
    timetable->weekdays = EVERY_WEEKDAY;
    if (read_keys(parser, section, (struct key_table[]){{keys, timetable}, {0}}) &&
        !find_entry(section, "days") && !find_entry(section, "dates"))
        require_key(parser, section, "time", "06:00-11:00");
    timetable->zone = zones_open(parser, section);
}

static void link_schedule(struct scene_parser *parser, const struct section *section,
                          const struct name *self)
{
    struct schedule_plan *plan = self->data;
    plan->on_start = read_actions(parser, section, "on-start");
    plan->on_end = read_actions(parser, section, "on-end");
}

static void warn_schedule(struct scene_parser *parser, const struct section *section,
                          const struct name *self)
{
    const struct schedule_plan *plan = self->data;
    zones_warn(parser, section);
    if (!timetable_has_a_day(&plan->timetable))
        warn_no_effect(parser, section, "time, on-start", "none of the dates is on one of the days",
                       "change the days or the dates");
}

const struct section_type schedule_section = {
    .name = "schedule",
    .space = NAMES_PROVIDER,
    .data_size = sizeof(struct schedule_plan),
    .read = read_schedule,
    .link = link_schedule,
    .warn = warn_schedule,
};
