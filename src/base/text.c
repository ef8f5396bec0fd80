#include "base/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"

int32_t utf8_next(const char **text)
{
    static const int32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return -1;

    int tail = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    int32_t point = bytes[0] & (0x3f >> tail);
    for (int i = 1; i <= tail; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return -1;
        point = point << 6 | (bytes[i] & 0x3f);
    }
    if (point < smallest[tail] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
        return -1;
    *text += tail;
    return point;
}

size_t text_line_number(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'));
    return line;
}

void text_clean(char *text)
{
    while (*text) {
        const char *next = text;
        int32_t point = utf8_next(&next);
        if (point < 0x20 || (point >= 0x7f && point < 0xa0))
            memset(text, '?', next - text);
        text += next - text;
    }
}

void text_format_line(char *line, size_t size, const char *format, va_list arguments)
{
    vsnprintf(line, size, format, arguments);
    text_clean(line);
}

enum {
    LONGEST_WORD = 63
};

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The number of insertions, deletions, substitutions and adjacent swaps that turn a into b. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int64_t best = i + j;
            if (i > 0 && j > 0)
                best = min64(min64(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = min64(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *word)
{
    text_list_add(suggestion->offered, sizeof suggestion->offered, word);
    size_t typed_length = strlen(suggestion->typed), length = strlen(word);
    if (typed_length > LONGEST_WORD || length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(suggestion->typed, typed_length, word, length);
    bool near = typed_length > 0 && distance <= (size_t)(max64(typed_length, length) + 1) / 3;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}

const char *suggestion_advice(struct suggestion *suggestion, const char *format, ...)
{
    char *advice = suggestion->advice;
    va_list arguments;
    va_start(arguments, format);
    if (suggestion->best)
        snprintf(advice, sizeof suggestion->advice, "did you mean \"%s\"?", suggestion->best);
    else
        text_format_line(advice, sizeof suggestion->advice, format, arguments);
    va_end(arguments);
    return advice;
}

void text_list_add(char *list, size_t size, const char *word)
{
    size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", word);
}
