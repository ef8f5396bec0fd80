#include "base/zone_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "base/zone_rule.h"

#define SYSTEM_ZONE_FILE "/etc/localtime"
#define MAX_FILE_BYTES (1 << 20)

/* The format is TZif, of RFC 8536: a block with 32-bit times, one with 64-bit times, and a rule. */
#define HEADER_BYTES 44
#define TYPE_BYTES 6

struct tzif_block {
    uint64_t time_count, type_count, name_bytes, leap_count;
    const uint8_t *times, *type_indexes, *types, *names, *end;
};

static uint64_t big_endian(const uint8_t *data, size_t bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value = value << 8 | data[i];
    return value;
}

static bool find_block(const uint8_t *at, const uint8_t *end, int time_bytes,
                       struct tzif_block *block)
{
    if (end - at < HEADER_BYTES || memcmp(at, "TZif", 4) != 0)
        return false;
    uint64_t flag_bytes = big_endian(at + 20, 4) + big_endian(at + 24, 4);
    block->leap_count = big_endian(at + 28, 4);
    block->time_count = big_endian(at + 32, 4);
    block->type_count = big_endian(at + 36, 4);
    block->name_bytes = big_endian(at + 40, 4);
    uint64_t bytes = HEADER_BYTES + block->time_count * (time_bytes + 1) +
                     block->type_count * TYPE_BYTES + block->name_bytes +
                     block->leap_count * (time_bytes + 4) + flag_bytes;
    if (bytes > (uint64_t)(end - at))
        return false;
    block->times = at + HEADER_BYTES;
    block->type_indexes = block->times + block->time_count * time_bytes;
    block->types = block->type_indexes + block->time_count;
    block->names = block->types + block->type_count * TYPE_BYTES;
    block->end = at + bytes;
    return true;
}

/* Period 0 is the time before the first change. False if the block is damaged. */
static bool read_period(const struct tzif_block *block, size_t index, struct zone_period *period)
{
    size_t type_index = index > 0 ? block->type_indexes[index - 1] : 0;
    if (type_index >= block->type_count)
        return false;
    const uint8_t *type = block->types + type_index * TYPE_BYTES;
    period->start = index > 0 ? (int64_t)big_endian(block->times + 8 * (index - 1), 8) : INT64_MIN;
    period->offset = (int32_t)big_endian(type, 4);
    if (type[5] >= block->name_bytes || llabs(period->offset) > 26 * SECONDS_PER_HOUR)
        return false;
    snprintf(period->abbreviation, sizeof period->abbreviation, "%.*s",
             (int)(block->name_bytes - type[5]), (const char *)block->names + type[5]);
    text_clean(period->abbreviation);
    return true;
}

static bool fail_damaged(const char *path, struct error *error)
{
    return fail_input(error, "%s is not a time zone; give one such as Europe/Berlin", path);
}

static bool read_tzif(struct zone *zone, struct bytes file, const char *path, struct error *error)
{
    const uint8_t *end = file.data + file.size;
    struct tzif_block block;
    if (!find_block(file.data, end, 4, &block) || !find_block(block.end, end, 8, &block))
        return fail_damaged(path, error);
    if (block.leap_count > 0)
        return fail_input(error, "%s counts leap seconds; give its name without \"right/\"", path);
    for (size_t i = 0; i <= block.time_count; i++) {
        struct zone_period period;
        if (!read_period(&block, i, &period) ||
            (i > 0 && period.start <= zone->periods.items[i - 1].start))
            return fail_damaged(path, error);
        if (!array_push(&zone->periods, period))
            return fail_memory(error);
    }
    char text[128];
    struct zone_rule rule;
    if (sscanf((const char *)block.end, "%127s", text) != 1)
        return true; /* the last period goes on for ever */
    if (!zone_rule_parse(text, &rule))
        return fail_damaged(path, error);
    return zone_rule_extend(&rule, zone) || fail_memory(error);
}

static bool load_file(struct zone *zone, const char *path, struct error *error)
{
    struct bytes file;
    if (!file_read(path, MAX_FILE_BYTES, &file, error))
        return false;
    bool done = read_tzif(zone, file, path, error);
    bytes_free(&file);
    return done;
}

static const char *zone_folder(void)
{
    const char *folder = getenv("TZDIR");
    return folder && *folder ? folder : "/usr/share/zoneinfo";
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Takes "america/new york" for America/New_York. */
static bool find_file(const char *name, char path[PATH_MAX])
{
    char typed[PATH_MAX];
    int length = snprintf(typed, sizeof typed, "%s/%s", zone_folder(), name);
    if (length >= PATH_MAX)
        return false;
    for (char *at = typed + length - strlen(name); (at = strchr(at, ' '));)
        *at = '_';
    memcpy(path, typed, length + 1);
    return is_file(path) || (path_find_any_case(typed, path) && is_file(path));
}

/* The third column of zone.tab has the names. A city alone, such as Berlin, is offered its zone. */
static void offer_names(struct suggestion *suggestion, char *table)
{
    const char *typed_city = strrchr(suggestion->typed, '/');
    char city[64];
    snprintf(city, sizeof city, "%s", typed_city ? typed_city + 1 : suggestion->typed);
    for (char *at = city; (at = strchr(at, ' '));)
        *at = '_';
    for (char *line; (line = strsep(&table, "\n"));) {
        const char *name = NULL;
        for (int column = 0; column < 3; column++)
            name = strsep(&line, "\t");
        if (!name || !strchr(name, '/'))
            continue;
        if (strcasecmp(strrchr(name, '/') + 1, city) == 0) {
            suggestion->best = name;
            return;
        }
        suggestion_offer(suggestion, name);
    }
}

static bool fail_unknown(const char *name, struct error *error)
{
    char path[PATH_MAX];
    struct bytes table = {0};
    struct suggestion suggestion = {.typed = name};
    if (!find_file("UTC", path))
        return fail_input(error,
                          "there is no time zone \"%.60s\", since %s has no zones; install the "
                          "package tzdata, or give a rule such as CET-1CEST,M3.5.0,M10.5.0/3",
                          name, zone_folder());
    if (find_file("zone.tab", path) && file_read(path, MAX_FILE_BYTES, &table, error))
        offer_names(&suggestion, (char *)table.data);
    error_set(error, FAULT_INPUT, "there is no time zone \"%.60s\"; %s", name,
              suggestion_advice(&suggestion, "give one such as Europe/Berlin or UTC, from %s",
                                zone_folder()));
    bytes_free(&table);
    return false;
}

static bool load_named(struct zone *zone, const char *name, struct error *error)
{
    char path[PATH_MAX];
    struct zone_rule rule;
    name += *name == ':';
    if (*name == '/')
        return load_file(zone, name, error);
    if (!*name || strcasecmp(name, "UTC") == 0)
        name = "UTC0"; /* which needs no tzdata */
    if (find_file(name, path))
        return load_file(zone, path, error);
    if (!zone_rule_parse(name, &rule))
        return fail_unknown(name, error);
    return zone_rule_extend(&rule, zone) || fail_memory(error);
}

bool zone_load(struct zone *zone, const char *name, struct error *error)
{
    const char *variable = name ? NULL : getenv("TZ");
    if (!name)
        name = variable ? variable : is_file(SYSTEM_ZONE_FILE) ? SYSTEM_ZONE_FILE : "UTC";
    *zone = (struct zone){0};
    if (load_named(zone, name, error))
        return true;
    if (variable)
        error_locate(error, "the variable TZ");
    zone_finish(zone);
    return false;
}
