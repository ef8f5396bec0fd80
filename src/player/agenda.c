#include "player/agenda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/zone_file.h"
#include "scene/calendar_values.h"

#define BLANKS " \t"

void agenda_finish(struct agenda *agenda)
{
    while (agenda->entries.count > 0)
        free(agenda_take(agenda));
    free(agenda->entries.items);
}

/* A date goes on through the words that start with a digit or a sign, as no action does. */
static size_t unquoted_time_length(const char *text)
{
    size_t length = strcspn(text, BLANKS);
    while (*text != '+') {
        size_t next = length + strspn(text + length, BLANKS);
        if (strspn(text + next, "0123456789+-") == 0)
            break;
        length = next + strcspn(text + next, BLANKS);
    }
    return length;
}

/* The time may stand in double quotes. Returns the action, or NULL without `at`. */
static const char *split_line(const char *line, char *time, size_t size)
{
    line += strspn(line, BLANKS);
    if (strcspn(line, BLANKS) != 2 || strncasecmp(line, "at", 2) != 0)
        return NULL;
    line += 2 + strspn(line + 2, BLANKS);
    bool is_quoted = *line == '"';
    line += is_quoted;
    size_t length = is_quoted ? strcspn(line, "\"") : unquoted_time_length(line);
    snprintf(time, size, "%.*s", (int)length, line);
    line += length + (line[length] == '"');
    return line + strspn(line, BLANKS);
}

static bool read_date(const char *text, const char *zone_name, flicks *wall_time,
                      struct error *error)
{
    struct date_time date;
    struct zone zone = {0};
    if (!parse_date_time(text, &date, error) ||
        (!date.has_offset && !zone_load(&zone, zone_name, error)))
        return false;
    *wall_time = date_time_resolve(date, &zone);
    zone_finish(&zone);
    return true;
}

bool agenda_read_time(const char **line, flicks now, const char *zone, flicks *wall_time,
                      struct error *error)
{
    char time[128];
    const char *action = split_line(*line, time, sizeof time);
    *wall_time = NEVER;
    if (!action)
        return true;
    *line = action;
    if (!*action)
        return fail_input(error, "\"at\" needs a time and an action, as in `at +2s reload`");
    if (!(*time == '+' ? parse_time(time + 1, wall_time, error)
                       : read_date(time, zone, wall_time, error)))
        return false;
    if (*time == '+')
        *wall_time += now;
    return *wall_time >= now ||
           fail_input(error, "%s was %.3f s ago by the player's clock; give a later time", time,
                      (double)(now - *wall_time) / FLICKS_PER_SECOND);
}

bool agenda_add(struct agenda *agenda, flicks wall_time, const char *text, bool is_remote,
                const char *scene_path, struct error *error)
{
    if (agenda->entries.count == MAX_AGENDA_ENTRIES)
        return fail_input(error, "%d actions are waiting for their time, which is the limit",
                          MAX_AGENDA_ENTRIES);
    struct agenda_entry entry = {wall_time, strdup(text), is_remote,
                                 scene_path ? strdup(scene_path) : NULL};
    if (!entry.text || (scene_path && !entry.scene_path) || !array_push(&agenda->entries, entry)) {
        free(entry.text);
        free(entry.scene_path);
        return fail_memory(error);
    }
    struct agenda_entry *items = agenda->entries.items;
    size_t at = agenda->entries.count - 1;
    for (; at > 0 && items[at - 1].wall_time > wall_time; at--)
        items[at] = items[at - 1];
    items[at] = entry;
    return true;
}

const struct agenda_entry *agenda_first(const struct agenda *agenda)
{
    return agenda->entries.count > 0 ? agenda->entries.items : NULL;
}

const struct agenda_entry *agenda_first_scene(const struct agenda *agenda)
{
    for (size_t i = 0; i < agenda->entries.count; i++)
        if (agenda->entries.items[i].scene_path)
            return &agenda->entries.items[i];
    return NULL;
}

flicks agenda_due_time(const struct agenda_entry *entry, struct wall_setting wall)
{
    return entry ? entry->wall_time - wall.offset : NEVER;
}

char *agenda_take(struct agenda *agenda)
{
    struct agenda_entry *items = agenda->entries.items, first = items[0];
    memmove(items, items + 1, --agenda->entries.count * sizeof *items);
    free(first.scene_path);
    return first.text;
}
