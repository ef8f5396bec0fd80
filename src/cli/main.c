#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/command_table.h"
#include "cli/complete.h"
#include "cli/describe.h"
#include "cli/save.h"
#include "player/effects.h"
#include "scene/actions.h"

static const char keys_help[] = "\nKeys:\n"
                                "  + and -                add or remove a sprite\n"
                                "  * and /, PgUp and PgDn double or halve the count\n"
                                "  digits, then Enter     set the count\n"
                                "  Enter, Space           pause or resume\n"
                                "  . on the keypad, H     next HUD: lag, time, off\n"
                                "  Esc, Q, Ctrl+C         quit\n";

/* `command` is NULL for the program as a whole. */
static void print_actions(void)
{
    puts("\nActions:");
    const struct action_type *type;
    for (size_t i = 0; (type = action_type_at(effect_types, i)); i++)
        printf("  %s %-*s %s\n", type->name, 22 - (int)strlen(type->name), type->usage,
               type->summary);
}

static void print_help(const struct command *command)
{
    if (!command)
        puts("kmsprite: a tear-free animated screen for a Linux display, with no desktop.\n");
    puts("Usage:");
    for (const struct command *row = command_table; row->name; row++)
        if (!command || row == command)
            printf("  kmsprite %-23s %s\n", row->usage, row->summary);
    puts(command ? "\nOptions:" : "\nOptions (`kmsprite COMMAND --help` lists one command's):");
    options_print_help(command ? command->flag : FOR_ALL);
    if (!command || command->flag == FOR_RUN)
        fputs(keys_help, stdout);
    if (command && command->flag == FOR_CTL)
        print_actions();
}

/* Refuses a first word that does not look like a path and is no file: it is a mistyped command. */
static bool check_first_word(const char *word, struct error *error)
{
    if (!word || *word == '-' || strpbrk(word, "./") || access(word, F_OK) == 0)
        return true;
    struct suggestion suggestion = {.typed = word};
    for (const struct command *command = command_table; command->name; command++)
        suggestion_offer(&suggestion, command->name);
    return fail_input(error, "\"%s\" is neither a command nor a file; %s", word,
                      suggestion_advice(&suggestion, "see `kmsprite --help`"));
}

static bool run_command(char **arguments, struct options *options, struct error *error)
{
    const struct command *named = command_table_find(arguments[0]);
    const struct command *command = named ? named : &command_table[0];
    if ((!named && !check_first_word(arguments[0], error)) ||
        !options_parse(options, arguments + (named != NULL), command->name, command->flag, error))
        return false;

    if (options->help)
        print_help(named);
    else if (options->version)
        puts("kmsprite " KMSPRITE_VERSION);
    else if (options->operands.count > command->max_operands)
        return fail_input(error, "\"%s\" is one word too many; usage: kmsprite %s",
                          options->operands.items[command->max_operands], command->usage);
    else
        return command->run(options, error);
    return true;
}

/* The two names with underscores are for the project's own scripts, so --help leaves them out. */
static bool run_arguments(char **arguments, struct options *options, struct error *error)
{
    if (arguments[0] && strcmp(arguments[0], "__describe") == 0)
        return describe_tables(error);
    if (arguments[0] && strcmp(arguments[0], "__complete") == 0)
        return complete_words(arguments + 1, error);
    return run_command(arguments, options, error);
}

int main(int count, char **arguments)
{
    struct options options = {0};
    struct error error = {0};
    bool done = run_arguments(arguments + (count > 0), &options, &error) && flush_stdout(&error);
    options_finish(&options);
    if (done)
        return 0;
    if (error.message[0])
        fprintf(stderr, "%s\n", error.message);
    return error.fault;
}
