#include "scene/zones.h"

#include <stdlib.h>
#include <string.h>

#include "base/zone_file.h"
#include "scene/scan.h"

struct loaded_zone {
    const char *name; /* NULL for the system's */
    struct zone zone; /* with its periods in the scene's arena */
    struct loaded_zone *next;
};

static bool is_same_name(const char *first, const char *second)
{
    return first && second ? strcmp(first, second) == 0 : first == second;
}

static const struct zone *keep_zone(struct scene_parser *parser, const char *name,
                                    const struct zone *zone)
{
    size_t count = zone->periods.count;
    struct loaded_zone *loaded = parser_alloc(parser, 1, sizeof *loaded);
    struct zone_period *periods = loaded ? parser_alloc(parser, count, sizeof *periods) : NULL;
    if (!periods)
        return NULL;
    memcpy(periods, zone->periods.items, count * sizeof *periods);
    *loaded = (struct loaded_zone){name, {{periods, count, count}}, parser->zones};
    parser->zones = loaded;
    return &loaded->zone;
}

const struct zone *zones_open(struct scene_parser *parser, const struct section *section)
{
    const struct entry *entry = find_entry(section, "zone");
    const char *name = entry ? entry->value : parser->request->zone;
    if (entry && !*name) {
        parser_errorf(parser, section, "zone", "zone: it is empty; give one such as Europe/Berlin");
        return NULL;
    }
    for (const struct loaded_zone *loaded = parser->zones; loaded; loaded = loaded->next)
        if (is_same_name(loaded->name, name))
            return &loaded->zone;
    struct zone zone;
    struct error error;
    if (!zone_load(&zone, name, &error)) {
        parser_add_error(parser, section, "zone", error);
        return NULL;
    }
    const struct zone *kept = keep_zone(parser, name, &zone);
    zone_finish(&zone);
    return kept;
}

void zones_warn(struct scene_parser *parser, const struct section *section)
{
    const struct entry *entry = find_entry(section, "zone");
    if (!entry)
        return;
    const char *at = entry->value;
    int64_t hours;
    if (!(scan_word(&at, "UTC") || scan_word(&at, "GMT")) || !scan_integer(&at, &hours) ||
        hours == 0)
        return;
    diagnostics_note(parser->diagnostics, parser->file, entry->line,
                     hours > 0 ? "by the rule of POSIX, a zone with + is west of Greenwich; name a "
                                 "city, as in Europe/Berlin"
                               : "by the rule of POSIX, a zone with - is east of Greenwich; name a "
                                 "city, as in America/Chicago");
}
