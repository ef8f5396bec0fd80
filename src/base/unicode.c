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
