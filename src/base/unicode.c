#include "base/unicode.h"

#include <hb.h>
#include <limits.h>

#include "base/array.h"
#include "base/text.h"

/* A name in Normalization Form D. No character decomposes into more than 2 for each of its bytes.
 */
struct decomposed {
    hb_codepoint_t characters[2 * NAME_MAX];
    size_t count;
};

/* Appends a character's parts, and keeps each run of marks sorted by combining class. */
static bool append(struct decomposed *name, hb_codepoint_t character)
{
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    hb_codepoint_t base, mark;
    if (hb_unicode_decompose(unicode, character, &base, &mark))
        return append(name, base) && (!mark || append(name, mark));
    if (name->count == COUNT_OF(name->characters))
        return false;
    hb_unicode_combining_class_t class = hb_unicode_combining_class(unicode, character);
    size_t at = name->count++;
    for (; class && at > 0 && hb_unicode_combining_class(unicode, name->characters[at - 1]) > class;
         at--)
        name->characters[at] = name->characters[at - 1];
    name->characters[at] = character;
    return true;
}

static bool decompose(const char *text, struct decomposed *name)
{
    name->count = 0;
    while (*text) {
        int32_t character = utf8_next(&text);
        if (character < 0 || !append(name, character))
            return false;
    }
    return true;
}

static hb_codepoint_t to_lower(hb_codepoint_t character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

static bool are_equivalent(const char *first, const char *second, bool any_case)
{
    struct decomposed a, b;
    if (!decompose(first, &a) || !decompose(second, &b) || a.count != b.count)
        return false;
    for (size_t i = 0; i < a.count; i++)
        if (any_case ? to_lower(a.characters[i]) != to_lower(b.characters[i])
                     : a.characters[i] != b.characters[i])
            return false;
    return true;
}

bool names_are_equivalent(const char *first, const char *second)
{
    return are_equivalent(first, second, false);
}

bool names_are_equivalent_in_any_case(const char *first, const char *second)
{
    return are_equivalent(first, second, true);
}

/*
 * Every `step`-th character from `first` to `last` has its folded form `offset` further on.
 * towlower() would need a UTF-8 locale, which a static program on a bare system does not have.
 */
static const struct case_range {
    int16_t first, last, step, offset;
} case_ranges[] = {
    {'A', 'Z', 1, 32},          {0xc0, 0xd6, 1, 32},     {0xd8, 0xde, 1, 32},
    {0x100, 0x12e, 2, 1},       {0x130, 0x130, 1, -199}, {0x131, 0x131, 1, -200},
    {0x132, 0x136, 2, 1},       {0x139, 0x147, 2, 1},    {0x14a, 0x176, 2, 1},
    {0x178, 0x178, 1, -121},    {0x179, 0x17d, 2, 1},    {0x18f, 0x18f, 1, 202},
    {0x1a0, 0x1a4, 2, 1},       {0x1af, 0x1af, 1, 1},    {0x1cd, 0x1db, 2, 1},
    {0x1f8, 0x21e, 2, 1},       {0x386, 0x386, 1, 38},   {0x388, 0x38a, 1, 37},
    {0x38c, 0x38c, 1, 64},      {0x38e, 0x38f, 1, 63},   {0x391, 0x3ab, 1, 32},
    {0x3c2, 0x3c2, 1, 1},       {0x400, 0x40f, 1, 80},   {0x410, 0x42f, 1, 32},
    {0x460, 0x480, 2, 1},       {0x48a, 0x4be, 2, 1},    {0x4c1, 0x4cd, 2, 1},
    {0x4d0, 0x52e, 2, 1},       {0x531, 0x556, 1, 48},   {0x1e00, 0x1e94, 2, 1},
    {0x1e9e, 0x1e9e, 1, -7615}, {0x1ea0, 0x1efe, 2, 1},
};

static int32_t fold_case(int32_t character)
{
    for (size_t i = 0; i < COUNT_OF(case_ranges) && character >= case_ranges[i].first; i++) {
        const struct case_range *range = &case_ranges[i];
        if (character <= range->last && (character - range->first) % range->step == 0)
            return character + range->offset;
    }
    return character;
}

bool texts_match_in_any_case(const char *first, const char *second)
{
    while (*first && *second) {
        int32_t a = utf8_next(&first), b = utf8_next(&second);
        if (a < 0 || (a != b && fold_case(a) != fold_case(b)))
            return false;
    }
    return !*first && !*second;
}
