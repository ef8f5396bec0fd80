/* [var NAME] */
#include <stdlib.h>
#include <string.h>

#include "engine/variable.h"
#include "scene/live_options.h"
#include "scene/section_type.h"

static const struct key keys[] = {
    {"value", parse_text, offsetof(struct variable_plan, value)},
    {"min", parse_decimal, offsetof(struct variable_plan, min)},
    {"max", parse_decimal, offsetof(struct variable_plan, max)},
    {"keep", parse_switch, offsetof(struct variable_plan, keep)},
    ACTIONS_KEY("on-change"),
    {0},
};

static void read_var(struct scene_parser *parser, const struct section *section,
                     const struct name *self)
{
    struct variable_plan *plan = self->data;
    provider_options_init(parser, self, &variable_ops);
    plan->value = "0";
    bool is_valid = read_keys(parser, section, (struct key_table[]){{keys, plan}, {0}});
    plan->has_min = find_entry(section, "min");
    plan->has_max = find_entry(section, "max");
    if (is_valid && plan->has_min && plan->has_max && plan->min > plan->max)
        parser_errorf(parser, section, "max", "max is less than min; swap the two");
    if (!value_length_is_allowed(plan->value))
        parser_errorf(parser, section, "value", "value: over the limit of %d characters",
                      MAX_VALUE_CHARACTERS);
    plan->value = arena_strndup(&parser->scene->arena, plan->value, strlen(plan->value));
    if (!plan->value)
        parser_out_of_memory(parser);
}

static void warn_var(struct scene_parser *parser, const struct section *section,
                     const struct name *self)
{
    const struct variable_plan *plan = self->data;
    int64_t number;
    if (!decimal_parse(plan->value, &number))
        return;
    if (plan->has_min && number < plan->min)
        warn_no_effect(parser, section, "value", "it is less than min", "raise it");
    else if (plan->has_max && number > plan->max)
        warn_no_effect(parser, section, "value", "it is more than max", "lower it");
}

const struct section_type var_section = {
    .name = "var",
    .space = NAMES_PROVIDER,
    .data_size = sizeof(struct variable_plan),
    .read = read_var,
    .link = provider_options_link,
    .warn = warn_var,
};
