/* [input NAME] */
#include "engine/text_input.h"
#include "scene/live_options.h"
#include "scene/section_type.h"

static bool parse_length(const char *text, void *value, struct error *error)
{
    return parse_int(text, 1, MAX_VALUE_CHARACTERS, value, error);
}

static bool parse_timeout(const char *text, void *value, struct error *error)
{
    flicks *timeout = value;
    *timeout = NEVER;
    if (!is_word(text, "off") && !parse_time(text, timeout, error))
        return false;
    return *timeout >= SHORTEST_INTERVAL ||
           fail_input(error,
                      "the time is too short; give at least 1ms, or off to keep what is typed");
}

static bool parse_accept(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {"any", "digits", "alphanumeric", NULL};
    static const char *const characters[] = {
        NULL, "0123456789", "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"};
    int index;
    if (!parse_choice(text, words, &index, error))
        return false;
    *(const char **)value = characters[index];
    return true;
}

static const struct key keys[] = {
    {"accept", parse_accept, offsetof(struct text_input_plan, accepted)},
    {"length", parse_length, offsetof(struct text_input_plan, length)},
    {"timeout", parse_timeout, offsetof(struct text_input_plan, timeout)},
    ACTIONS_KEY("on-enter"),
    {0},
};

static void read_input(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    struct text_input_plan *plan = self->data;
    provider_options_init(parser, self, &text_input_ops);
    *plan = (struct text_input_plan){.length = 32, .timeout = 10 * FLICKS_PER_SECOND};
    read_keys(parser, section, (struct key_table[]){{keys, plan}, {0}});
}

static void link_input(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    ((struct text_input_plan *)self->data)->on_enter = read_actions(parser, section, "on-enter");
}

const struct section_type input_section = {
    .name = "input",
    .space = NAMES_PROVIDER,
    .data_size = sizeof(struct text_input_plan),
    .read = read_input,
    .link = link_input,
};
