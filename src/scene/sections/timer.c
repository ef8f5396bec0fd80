/* [timer NAME] */
#include "scene/section_type.h"

static const struct key keys[] = {
    [TIMER_EVERY] = {"every", parse_exact_time, offsetof(struct timer_plan, interval)},
    [TIMER_AFTER] = {"after", parse_exact_time, offsetof(struct timer_plan, interval)},
    [TIMER_IDLE] = {"idle", parse_exact_time, offsetof(struct timer_plan, interval)},
    {"running", parse_switch, offsetof(struct timer_plan, running)},
    ACTIONS_KEY("do"),
    ACTIONS_KEY("on-wake"),
    {0},
};

static void read_timer(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    struct timer_plan *timer = &parser->timers[self->index];
    timer->name = self->text;
    timer->running = true;
    read_keys(parser, section, (struct key_table[]){{keys, timer}, {0}});

    const char *chosen = NULL;
    for (enum timer_kind kind = TIMER_EVERY; kind <= TIMER_IDLE; kind++) {
        if (!find_entry(section, keys[kind].name))
            continue;
        if (chosen)
            parser_errorf(parser, section, keys[kind].name,
                          "a timer has \"%s\" or \"%s\", not both; let one timer start another",
                          chosen, keys[kind].name);
        chosen = keys[kind].name;
        timer->kind = kind;
    }
    struct ratio interval = timer->interval;
    if (!chosen)
        parser_errorf(parser, section, NULL,
                      "[timer %.60s] has no time; add every, after or idle, as in every = 2s",
                      section->name);
    else if (timer->kind != TIMER_AFTER && interval.den &&
             interval.num / interval.den < SHORTEST_INTERVAL)
        parser_errorf(parser, section, chosen, "%s: the time is too short; give at least 1ms",
                      chosen);
}

static void link_timer(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    struct timer_plan *timer = &parser->timers[self->index];
    if (find_entry(section, "on-wake") || require_key(parser, section, "do", "add"))
        timer->actions = read_actions(parser, section, "do");
    timer->on_wake = read_actions(parser, section, "on-wake");
}

static void warn_timer(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    if (parser->timers[self->index].kind != TIMER_IDLE)
        warn_no_effect(parser, section, "on-wake", "the timer does not wait for input",
                       "give it idle in place of its every or after");
}

const struct section_type timer_section = {
    .name = "timer",
    .space = NAMES_TIMER,
    .read = read_timer,
    .link = link_timer,
    .warn = warn_timer,
};
