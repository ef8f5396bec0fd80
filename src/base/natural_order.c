#include "base/natural_order.h"

#include <string.h>

/* Moves *text past a number's leading zeros, and returns how many digits remain. */
static size_t skip_zeros(const char **text)
{
    *text += strspn(*text, "0");
    return strspn(*text, "0123456789");
}

/* Moves both texts past their numbers. */
static int compare_numbers(const char **first, const char **second)
{
    size_t length = skip_zeros(first), second_length = skip_zeros(second);
    if (length != second_length)
        return length < second_length ? -1 : 1;
    int order = memcmp(*first, *second, length);
    *first += length;
    *second += length;
    return order;
}

static int rank(unsigned char character)
{
    if (character == '.')
        return 1;
    return 2 * (character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

int natural_compare(const char *first, const char *second)
{
    int order = 0;
    for (const char *a = first, *b = second; order == 0 && (*a || *b);) {
        if (*a >= '0' && *a <= '9' && *b >= '0' && *b <= '9')
            order = compare_numbers(&a, &b);
        else
            order = rank(*a++) - rank(*b++);
    }
    return order ? order : strcmp(first, second);
}
