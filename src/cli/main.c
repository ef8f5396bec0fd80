#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/save.h"

static const struct command {
    const char *name;
    enum command_flag flag;
    bool (*run)(const struct options *options, struct error *error);
    size_t most_operands;
    const char *usage, *help;
} commands[] = {
    {"run", FOR_RUN, command_run, 1, "[run] [SCENE]",
     "play a scene file or a picture, or else the demo"},
    {"render", FOR_RENDER, command_render, 1, "render [SCENE] -o FILE",
     "play into picture files, with no display"},
    {"check", FOR_CHECK, command_check, SIZE_MAX, "check SCENE...",
     "list every mistake, or the memory needed"},
    {"probe", FOR_PROBE, command_probe, 0, "probe",
     "show the displays and keyboards, and the choice"},
    {"bench", FOR_BENCH, command_bench, 1, "bench [SCENE]",
     "time frames, and find how many sprites hold 60 Hz"},
    {"ctl", FOR_CTL, command_ctl, SIZE_MAX, "ctl ACTION",
     "tell a running player: status, reload, add 5, ..."},
};

static const char keys_help[] = "\nKeys:\n"
                                "  + and -                add or remove a sprite\n"
                                "  * and /, PgUp and PgDn double or halve the count\n"
                                "  digits, then Enter     set the count\n"
                                "  Enter, Space           pause or resume\n"
                                "  . on the keypad, H     next HUD: lag, time, off\n"
                                "  Esc, Q, Ctrl+C         quit\n";

/* `command` is NULL for the program as a whole. */
static void print_help(const struct command *command)
{
    if (!command)
        puts("kmsprite: a tear-free animated screen for a Linux display, with no desktop.\n");
    puts("Usage:");
    for (const struct command *row = commands; row < commands + COUNT_OF(commands); row++)
        if (!command || row == command)
            printf("  kmsprite %-23s %s\n", row->usage, row->help);
    puts(command ? "\nOptions:" : "\nOptions (`kmsprite COMMAND --help` lists one command's):");
    options_print_help(command ? command->flag : FOR_ALL, stdout);
    if (!command || command->flag == FOR_RUN)
        fputs(keys_help, stdout);
}

static const struct command *find_command(const char *word)
{
    for (size_t i = 0; word && i < COUNT_OF(commands); i++)
        if (strcmp(word, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

/* A first word that is neither a command nor a file, but nearly a command, was meant as one. */
static bool check_first_word(const char *word, struct error *error)
{
    if (!word || *word == '-' || strpbrk(word, "./") || access(word, F_OK) == 0)
        return true;
    struct suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        suggestion_offer(&suggestion, commands[i].name);
    return fail_input(error, "\"%s\" is neither a command nor a file; %s", word,
                      suggestion_advice(&suggestion, "see `kmsprite --help`"));
}

static bool obey(char **arguments, struct options *options, struct error *error)
{
    const struct command *named = find_command(arguments[0]);
    const struct command *command = named ? named : &commands[0];
    if ((!named && !check_first_word(arguments[0], error)) ||
        !options_parse(options, arguments + (named != NULL), command->name, command->flag, error))
        return false;

    if (options->help)
        print_help(named);
    else if (options->version)
        puts("kmsprite " KMSPRITE_VERSION);
    else if (options->operands.count > command->most_operands)
        return fail_input(error, "\"%s\" is one word too many; usage: kmsprite %s",
                          options->operands.items[command->most_operands], command->usage);
    else if (!command->run(options, error))
        return false;
    return flush_stdout(error);
}

int main(int count, char **arguments)
{
    struct options options = {0};
    struct error error = {0};
    bool done = obey(arguments + (count > 0), &options, &error);
    options_finish(&options);
    if (done)
        return 0;
    if (error.message[0])
        fprintf(stderr, "%s\n", error.message);
    return error.fault;
}
