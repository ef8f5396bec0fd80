#include "cli/describe.h"

#include "cli/command_table.h"
#include "cli/json_file.h"
#include "cli/option_table.h"
#include "player/effects.h"
#include "scene/actions.h"

static json_t *describe_commands(enum command_flag flags)
{
    json_t *names = json_array();
    for (const struct command *command = command_table; command->name; command++)
        if (command->flag & flags)
            names = json_append(names, json_string(command->name));
    return flags & FOR_PREVIEW ? json_append(names, json_string("preview")) : names;
}

static json_t *describe_options(void)
{
    json_t *options = json_array();
    for (const struct option_row *row = option_table; row->name; row++)
        options = json_append(
            options, json_pack("{ss ss? ss? so ss ss? ss?}", "name", row->name, "short_name",
                               row->short_name, "operand", row->operand, "commands",
                               describe_commands(row->commands), "summary", row->summary, "default",
                               row->default_value, "details", row->details));
    return options;
}

static json_t *describe_actions(void)
{
    json_t *actions = json_array();
    const struct action_type *type;
    for (size_t i = 0; (type = action_type_at(effect_types, i)); i++)
        actions = json_append(actions, json_pack("{ss ss ss sb}", "name", type->name, "usage",
                                                 type->usage, "summary", type->summary, "replies",
                                                 (type->flags & ACTION_REPLIES) != 0));
    return actions;
}

bool describe_tables(struct error *error)
{
    return print_json(json_pack("{so so so}", "commands", describe_commands(FOR_ALL & ~FOR_PREVIEW),
                                "options", describe_options(), "actions", describe_actions()),
                      error);
}
