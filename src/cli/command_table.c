#include "cli/command_table.h"

#include <string.h>

#include "cli/commands.h"

const struct command command_table[] = {
    {"run", FOR_RUN, command_run, 1, "[run] [SCENE]",
     "play a scene file or a picture, or else the demo"},
    {"render", FOR_RENDER, command_render, 1, "render [SCENE] -o FILE",
     "play into picture files, with no display"},
    {"check", FOR_CHECK, command_check, SIZE_MAX, "check SCENE...",
     "list every mistake, or the memory needed"},
    {"probe", FOR_PROBE, command_probe, 0, "probe",
     "list displays, input and sound devices, and what run uses"},
    {"bench", FOR_BENCH, command_bench, 1, "bench [SCENE]",
     "time frames, and find how many sprites hold 60 Hz"},
    {"ctl", FOR_CTL, command_ctl, SIZE_MAX, "ctl ACTION",
     "control a running player: status, reload, add 5; - reads lines"},
    {"new", FOR_NEW, command_new, 2, "new KIND FOLDER",
     "copy a menu, queue, departures, photos, quiz or video scene"},
    {0},
};

const struct command *command_table_find(const char *name)
{
    for (const struct command *command = command_table; name && command->name; command++)
        if (strcmp(name, command->name) == 0)
            return command;
    return NULL;
}
