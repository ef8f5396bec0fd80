#include "base/decimal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"

#define DIGITS "0123456789"
#define BLANKS " \t"
#define MAX_WHOLE_DIGITS 12

struct digits {
    bool is_negative;
    const char *whole, *fraction; /* `whole` has no leading zeros, and may be empty */
    int whole_count, fraction_count;
    char mark;       /* before the fraction: a point or a comma */
    char group_mark; /* between the thousands in `whole`, or 0 */
};

/* If the thousands are marked, as in 1.299,00, returns the place of the decimal mark. Or NULL. */
static const char *skip_groups(const char *first_mark)
{
    const char *at = first_mark;
    if (*at != '.' && *at != ',')
        return NULL;
    while (*at == *first_mark && strspn(at + 1, DIGITS) == 3)
        at += 4;
    return *at == (*first_mark == '.' ? ',' : '.') && strspn(at + 1, DIGITS) > 0 ? at : NULL;
}

static bool split(const char *text, struct digits *number)
{
    text += strspn(text, BLANKS);
    number->is_negative = *text == '-';
    text += *text == '-' || *text == '+';
    size_t zeros = strspn(text, "0");
    number->whole = text + zeros;
    number->whole_count = (int)strspn(number->whole, DIGITS);
    text = number->whole + number->whole_count;
    bool may_have_groups = zeros == 0 && number->whole_count >= 1 && number->whole_count <= 3;
    const char *after_groups = may_have_groups ? skip_groups(text) : NULL;
    number->group_mark = '\0';
    if (after_groups) {
        number->group_mark = *text;
        number->whole_count += (int)(after_groups - text) / 4 * 3;
        text = after_groups;
    }
    bool has_comma = *text == ',' && zeros + number->whole_count > 0 && strspn(text + 1, DIGITS);
    number->mark = has_comma ? ',' : '.';
    number->fraction = text + (*text == number->mark);
    number->fraction_count = (int)strspn(number->fraction, DIGITS);
    text = number->fraction + number->fraction_count;
    return zeros + number->whole_count + number->fraction_count > 0 && !text[strspn(text, BLANKS)];
}

/* The digit that counts 10 to this power. */
static int digit_at(const struct digits *number, int power)
{
    if (power < 0)
        return -power <= number->fraction_count ? number->fraction[-power - 1] - '0' : 0;
    int highest = number->whole_count - 1;
    int marks = number->group_mark ? highest / 3 - power / 3 : 0;
    return power <= highest ? number->whole[highest - power + marks] - '0' : 0;
}

/* The sign of the number, if the digits after `places` are ignored. */
static int sign_of(const struct digits *number, int places)
{
    if (number->whole_count == 0 &&
        (int)strspn(number->fraction, "0") >= min64(places, number->fraction_count))
        return 0;
    return number->is_negative ? -1 : 1;
}

bool decimal_is_number(const char *text)
{
    struct digits number;
    return split(text, &number);
}

bool decimal_looks_like_thousands(const char *text)
{
    struct digits number;
    return split(text, &number) && !number.group_mark && number.whole_count >= 1 &&
           number.whole_count <= 3 && number.fraction_count == 3;
}

char decimal_mark(const char *text)
{
    struct digits number;
    if (!split(text, &number) || number.fraction_count == 0)
        return '\0';
    return number.mark;
}

bool decimal_parse(const char *text, int64_t *millionths)
{
    struct digits number;
    if (!split(text, &number))
        return false;
    int64_t size = 0;
    for (int power = MAX_WHOLE_DIGITS - 1; power >= -DECIMAL_PLACES; power--)
        size = size * 10 + digit_at(&number, power);
    size += digit_at(&number, -DECIMAL_PLACES - 1) >= 5;
    if (number.whole_count > MAX_WHOLE_DIGITS)
        size = DECIMAL_MAX + 1;
    *millionths = number.is_negative ? -size : size;
    return true;
}

void decimal_format(int64_t millionths, char text[DECIMAL_BYTES])
{
    uint64_t size = millionths < 0 ? -(uint64_t)millionths : (uint64_t)millionths;
    int length = snprintf(text, DECIMAL_BYTES, "%s%" PRIu64 ".%06" PRIu64,
                          millionths < 0 ? "-" : "", size / DECIMAL_ONE, size % DECIMAL_ONE);
    while (text[length - 1] == '0')
        length--;
    text[length - (text[length - 1] == '.')] = '\0';
}

int decimal_compare(const char *first, const char *second)
{
    struct digits a, b;
    split(first, &a);
    split(second, &b);
    int places = (int)max64(a.fraction_count, b.fraction_count);
    int sign = sign_of(&a, places);
    if (sign != sign_of(&b, places))
        return sign - sign_of(&b, places);
    for (int power = (int)max64(a.whole_count, b.whole_count) - 1; power >= -places; power--)
        if (digit_at(&a, power) != digit_at(&b, power))
            return sign * (digit_at(&a, power) - digit_at(&b, power));
    return 0;
}

bool decimal_append(struct text_buffer *out, const char *text, int places, int width)
{
    struct digits number;
    split(text, &number);
    if (places < 0)
        places = number.fraction_count;

    /* Rounding up adds 1 to the lowest digit that is not a 9, and makes those below it 0. */
    bool rounds_up = digit_at(&number, -places - 1) >= 5;
    int raised = -places;
    while (rounds_up && digit_at(&number, raised) == 9)
        raised++;

    bool has_sign = number.is_negative && (rounds_up || sign_of(&number, places) != 0);
    int other_count = has_sign + (places > 0) + places;
    int own_count = (int)max64(max64(number.whole_count, 1), raised + 1);
    int group_marks = number.group_mark ? (own_count - 1) / 3 : 0;
    other_count += group_marks;
    int whole_count = (int)max64(own_count, width - other_count);
    if (!text_buffer_reserve(out, out->length + whole_count + other_count))
        return false;
    char *at = out->bytes + out->length;
    if (has_sign)
        *at++ = '-';
    for (int power = whole_count - 1; power >= -places; power--) {
        if (power == -1)
            *at++ = number.mark;
        int digit = power < raised ? 0 : digit_at(&number, power) + (rounds_up && power == raised);
        *at++ = (char)('0' + digit);
        if (power > 0 && power % 3 == 0 && power / 3 <= group_marks)
            *at++ = number.group_mark;
    }
    text_buffer_truncate(out, at - out->bytes);
    return true;
}
