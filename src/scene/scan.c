#include "scene/scan.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

/* Small enough that adding one more decimal digit cannot overflow. */
#define MAX_NUMERATOR (INT64_MAX / 16)
#define MAX_DENOMINATOR INT64_C(1000000000)

static const char *skip_blanks(const char *text)
{
    for (;;) {
        text += strspn(text, " \t");
        if (strncmp(text, NO_BREAK_SPACE, 2) != 0)
            return text;
        text += 2;
    }
}

bool scan_word(const char **text, const char *word)
{
    const char *at = skip_blanks(*text);
    if (strncasecmp(at, word, strlen(word)) != 0)
        return false;
    *text = at + strlen(word);
    return true;
}

bool scan_end(const char **text)
{
    return *skip_blanks(*text) == '\0';
}

bool scan_times(const char **text)
{
    return scan_word(text, "x") || scan_word(text, "\u00d7");
}

static bool is_digit(char character)
{
    return isdigit((unsigned char)character);
}

/* A larger number is clamped to MAX_NUMERATOR, so that the range check of the caller refuses it. */
static bool scan_decimal(const char **text, struct ratio *value)
{
    const char *at = *text;
    bool negative = scan_word(&at, "-") || scan_word(&at, "\u2212");
    if (!negative)
        scan_word(&at, "+");
    at = skip_blanks(at);
    if (!is_digit(at[0]) && !(at[0] == '.' && is_digit(at[1])))
        return false;

    int64_t num = 0, den = 1;
    for (; is_digit(*at); at++)
        num = min64(num * 10 + (*at - '0'), MAX_NUMERATOR);
    if (at[0] == '.' && is_digit(at[1])) {
        for (at++; is_digit(*at); at++) {
            if (den < MAX_DENOMINATOR && num < MAX_NUMERATOR / 10) {
                num = num * 10 + (*at - '0');
                den *= 10;
            }
        }
    }
    *value = ratio_of(negative ? -num : num, den);
    *text = at;
    return true;
}

bool scan_number(const char **text, struct ratio *value)
{
    const char *at = *text;
    struct ratio top, bottom = {1, 1};
    if (!scan_decimal(&at, &top))
        return false;
    const char *after_top = at;
    if (!scan_word(&at, "/") || !scan_decimal(&at, &bottom))
        at = after_top;
    int64_t num, den;
    if (bottom.num <= 0 || __builtin_mul_overflow(top.num, bottom.den, &num) ||
        __builtin_mul_overflow(top.den, bottom.num, &den) || den > MAX_DENOMINATOR)
        return false;
    *value = ratio_of(num, den);
    *text = at;
    return true;
}

bool scan_integer(const char **text, int64_t *value)
{
    const char *at = *text;
    struct ratio number;
    if (!scan_decimal(&at, &number))
        return false;
    /* 10.000 may mean ten or ten thousand, so a whole number may not have a point. */
    if (memchr(*text, '.', at - *text))
        return false;
    *value = number.num;
    *text = at;
    return true;
}
