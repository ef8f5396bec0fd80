#include "base/pattern.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

/* The length of the %d or %0Nd that the text starts with, or 0. */
static size_t number_length(const char *text)
{
    if (*text != '%')
        return 0;
    size_t digits = strspn(text + 1, "0123456789");
    bool padded = text[1] == '0' && digits >= 2 && digits <= 3;
    return (digits == 0 || padded) && text[1 + digits] == 'd' ? digits + 2 : 0;
}

/* Copies the first `literal_length` bytes as they are, and interprets the rest. */
static bool parse(struct pattern *pattern, const char *path, size_t literal_length,
                  bool with_escapes)
{
    if (strlen(path) >= PATH_MAX)
        return false;
    *pattern = (struct pattern){0};
    char *end = mempcpy(pattern->text, path, literal_length);
    for (const char *at = path + literal_length; *at;) {
        size_t length = number_length(at);
        if (length > 0) {
            pattern->number_count++;
            pattern->number_at = (int)(end - pattern->text);
            pattern->number_width = (int)strtol(at + 1, NULL, 10);
            at += length;
        } else {
            *end++ = *at;
            at += with_escapes && at[0] == '%' && at[1] == '%' ? 2 : 1;
        }
    }
    return true;
}

/* The length of the longest start of the path that names a file or a folder. */
static size_t existing_length(const char *path)
{
    char start[PATH_MAX];
    snprintf(start, sizeof start, "%s", path);
    while (!exists(start)) {
        char *slash = strrchr(start, '/');
        if (!slash)
            return 0;
        *slash = '\0';
    }
    return strlen(start);
}

bool pattern_parse(struct pattern *pattern, const char *path)
{
    return parse(pattern, path, 0, false) &&
           (pattern->number_count == 0 || parse(pattern, path, existing_length(path), true));
}

bool pattern_parse_existing(struct pattern *pattern, const char *path, size_t folder_length)
{
    if (!parse(pattern, path, folder_length, false))
        return false;
    if (pattern->number_count == 0)
        return true;
    char first[PATH_MAX];
    for (int number = 0; pattern->number_count == 1 && number < 2; number++)
        if (pattern_expand(pattern, number, first) && exists(first))
            return true;
    return pattern_parse(pattern, path);
}

bool pattern_expand(const struct pattern *pattern, int64_t number, char path[PATH_MAX])
{
    const char *text = pattern->text;
    if (pattern->number_count == 0)
        return snprintf(path, PATH_MAX, "%s", text) < PATH_MAX;
    return snprintf(path, PATH_MAX, "%.*s%0*" PRId64 "%s", pattern->number_at, text,
                    pattern->number_width, number, text + pattern->number_at) < PATH_MAX;
}
