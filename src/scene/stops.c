#include "scene/stops.h"

#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "scene/document.h"

/* The arrow between two stops, and the same as a word processor writes it. */
static const char *const arrows[] = {"->", "\u2192"};

/* The length of the arrow with which the text starts, or 0. */
static size_t arrow_length(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(arrows); i++)
        if (strncmp(text, arrows[i], strlen(arrows[i])) == 0)
            return strlen(arrows[i]);
    return 0;
}

uint32_t count_arrows(const char *text)
{
    uint32_t count = 0;
    for (; *text; text++)
        count += arrow_length(text) > 0;
    return count;
}

const char *cut_stop(char **rest)
{
    char *stop = *rest, *end = stop;
    while (*end && !arrow_length(end))
        end++;
    *rest = end + arrow_length(end);
    *end = '\0';
    return unquote(trim_blanks(stop));
}
