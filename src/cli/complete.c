#include "cli/complete.h"

#include <string.h>

#include "cli/command_table.h"
#include "cli/new.h"
#include "cli/option_table.h"
#include "player/effects.h"
#include "scene/actions.h"

/* What the words before the cursor say. */
struct line {
    const struct command *command;
    const struct option_row *open_option; /* the last word, if it is an option that needs a value */
    const char *first_operand;
    size_t operand_count;
    bool options_ended; /* by "--" */
};

static struct line read_line(char **words, char **cursor)
{
    const struct command *named = words < cursor ? command_table_find(*words) : NULL;
    struct line line = {.command = named ? named : &command_table[0]};
    for (char **word = words + (named != NULL); word < cursor; word++) {
        if (line.open_option) {
            line.open_option = NULL;
        } else if (line.options_ended || **word != '-' || !(*word)[1]) {
            if (line.operand_count++ == 0)
                line.first_operand = *word;
        } else {
            const struct option_row *row = option_table_find(*word);
            line.open_option = row && row->operand && !strchr(*word, '=') ? row : NULL;
            line.options_ended = strcmp(*word, "--") == 0;
        }
    }
    return line;
}

static void print_candidate(const char *word, const char *summary)
{
    printf("%s\t", word);
    print_without_backticks(summary);
    putchar('\n');
}

/* Completes the first word of a usage text: FILE, PATH, one of a|b, or any of a,b. */
static void complete_value(const char *usage, const char *typed)
{
    char operand[128];
    usage += strspn(usage, "[");
    snprintf(operand, sizeof operand, "%.*s", (int)strcspn(usage, "] "), usage);
    puts(strcmp(operand, "FILE") == 0 || strcmp(operand, "PATH") == 0 ? "files" : "no-files");
    if (!strpbrk(operand, "|,"))
        return;
    const char *comma = strchr(operand, ',') ? strrchr(typed, ',') : NULL;
    int kept = comma ? (int)(comma + 1 - typed) : 0;
    for (char *rest = operand; rest;)
        printf("%.*s%s\n", kept, typed, strsep(&rest, "|,"));
}

static void complete_option(const struct command *command, const char *typed)
{
    const struct option_row *row = option_table_find(typed);
    const char *equals = strchr(typed, '=');
    if (equals) {
        complete_value(row && row->operand ? row->operand : "", equals + 1);
        return;
    }
    puts("no-files");
    for (row = option_table; row->name; row++)
        if (row->commands & command->flag)
            print_candidate(row->name, row->summary);
}

static void complete_action(const struct line *line, const char *typed)
{
    const struct action_type *type;
    if (line->operand_count > 0) {
        type = action_type_find(effect_types, line->first_operand, &(struct error){0});
        complete_value(type && line->operand_count == 1 ? type->usage : "", typed);
        return;
    }
    puts("no-files");
    print_candidate("-", "Reads an action from each line of standard input");
    for (size_t i = 0; (type = action_type_at(effect_types, i)); i++)
        print_candidate(type->name, type->summary);
}

static void complete_new(const struct line *line)
{
    puts(line->operand_count == 1 ? "files" : "no-files");
    for (const struct scene_kind *kind = scene_kinds; line->operand_count == 0 && kind->name;
         kind++)
        print_candidate(kind->name, kind->summary);
}

bool complete_words(char **words, struct error *error)
{
    if (!*words)
        return fail_input(error, "__complete needs the word at the cursor, which may be empty");
    char **cursor = words;
    while (cursor[1])
        cursor++;
    const struct line line = read_line(words, cursor);

    if (line.open_option)
        complete_value(line.open_option->operand, *cursor);
    else if (**cursor == '-' && !line.options_ended)
        complete_option(line.command, *cursor);
    else if (line.command->flag == FOR_CTL)
        complete_action(&line, *cursor);
    else if (line.command->flag == FOR_NEW)
        complete_new(&line);
    else
        puts(line.operand_count < line.command->max_operands
                 ? "files ini png jpg jpeg gif bmp webp apng"
                 : "no-files");
    if (cursor == words && **cursor != '-')
        for (const struct command *command = command_table; command->name; command++)
            print_candidate(command->name, command->summary);
    return true;
}
