#include "display/backlight.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/integer.h"

bool connector_has_backlight(const char *connector)
{
    static const char *const panels[] = {"DSI-", "DPI-", "eDP-", "LVDS-", "SPI-"};
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        if (strncmp(connector, panels[i], strlen(panels[i])) == 0)
            return true;
    }
    return false;
}

int brightness_to_level(fixed brightness, int max_level)
{
    return max64(mul_div_round(brightness, max_level, FIXED_ONE), brightness > 0);
}

static int open_attribute(const char *folder, const char *name, const char *attribute, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s", folder, name, attribute);
    return open(path, flags | O_CLOEXEC);
}

struct attribute {
    char text[16]; /* empty if it cannot be read */
};

static struct attribute read_attribute(const char *folder, const char *name, const char *attribute)
{
    struct attribute value = {0};
    int fd = open_attribute(folder, name, attribute, O_RDONLY);
    if (fd < 0)
        return value;
    if (read(fd, value.text, sizeof value.text - 1) > 0)
        value.text[strcspn(value.text, "\n")] = '\0';
    close(fd);
    return value;
}

/* Negative if it cannot be read. */
static int read_level(const char *folder, const char *name, const char *attribute)
{
    const struct attribute value = read_attribute(folder, name, attribute);
    char *end;
    long long level = strtoll(value.text, &end, 10);
    return end > value.text && !*end && level >= 0 && level <= INT_MAX ? (int)level : -1;
}

/* Where several control one panel, the kernel advises the highest rank. 0 is no backlight. */
static int rank_of(const char *folder, const char *name)
{
    static const char *const types[] = {"raw", "platform", "firmware"};
    const struct attribute type = read_attribute(folder, name, "type");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(type.text, types[i]) == 0)
            return 1 + (int)i;
    }
    return 0;
}

/* Of equal ones, takes the first by name. */
static bool choose(const char *folder, char name[NAME_MAX + 1])
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort), best_rank = 0;
    for (int i = 0; i < count; i++) {
        int rank = rank_of(folder, entries[i]->d_name);
        if (rank > best_rank) {
            best_rank = rank;
            snprintf(name, NAME_MAX + 1, "%s", entries[i]->d_name);
        }
        free(entries[i]);
    }
    free(entries);
    return best_rank > 0;
}

bool backlight_init(struct backlight *backlight, const char *folder, struct error *error)
{
    const char *name = backlight->name;
    if (!choose(folder, backlight->name))
        return fail_system(error, "%s has no backlight", folder);
    backlight->max_level = read_level(folder, name, "max_brightness");
    backlight->original_level = read_level(folder, name, "brightness");
    if (backlight->max_level < 0 || backlight->original_level < 0)
        return fail_system(error, "cannot read the levels of the backlight %s", name);
    if (backlight->max_level < 2)
        return fail_system(error, "the backlight %s can only be on or off", name);
    backlight->fd = open_attribute(folder, name, "brightness", O_WRONLY);
    return backlight->fd >= 0 ||
           fail_system(error, "cannot write %s/%s/brightness: %s", folder, name, strerror(errno));
}

void backlight_finish(struct backlight *backlight)
{
    close(backlight->fd);
}

int backlight_write(const struct backlight *backlight, int level)
{
    char line[16];
    int length = snprintf(line, sizeof line, "%d\n", level);
    return pwrite(backlight->fd, line, length, 0) < 0 ? errno : 0;
}
