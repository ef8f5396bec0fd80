#include "text/characters.h"

#include <fribidi.h>
#include <hb.h>
#include <stdio.h>

#include "base/text.h"

#define FIRST_MARK 0x300
#define ZERO_WIDTH_NON_JOINER 0x200c

static uint32_t plain_form(uint32_t character)
{
    if (character_within(character, '\v', '\r') || character == 0x85 ||
        character_within(character, 0x2028, 0x2029))
        return '\n';
    return character == '\t' ? ' ' : character;
}

static hb_unicode_general_category_t category_of(uint32_t character)
{
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
}

static bool is_mark(uint32_t character)
{
    hb_unicode_general_category_t category = category_of(character);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

/* A letter and an accent that Unicode also has as one character count as one. */
static bool counts_towards_limit(const character_list *list, uint32_t character)
{
    hb_codepoint_t composed;
    return character < FIRST_MARK || list->count == 0 ||
           !hb_unicode_compose(hb_unicode_funcs_get_default(), list->items[list->count - 1],
                               character, &composed);
}

bool characters_decode(const char *text, bool lenient, character_list *list, struct error *error)
{
    for (size_t counted = 0; *text;) {
        text += text[0] == '\r' && text[1] == '\n';
        int32_t next = utf8_next(&text);
        if (next < 0 && !lenient)
            return fail_input(error, "the text is not UTF-8; give it in that encoding");
        uint32_t character = next < 0 ? '?' : plain_form(next);
        counted += counts_towards_limit(list, character);
        if (counted > MAX_CHARACTERS)
            return fail_input(error, "the text is over the limit of %d characters; shorten it",
                              MAX_CHARACTERS);
        if (!array_push(list, character))
            return fail_memory(error);
    }
    return true;
}

bool character_is_regional_indicator(uint32_t character)
{
    return character_within(character, 0x1f1e6, 0x1f1ff);
}

bool character_is_emoji_modifier(uint32_t character)
{
    return character_within(character, 0x1f3fb, 0x1f3ff) ||
           character_within(character, 0xe0020, 0xe007f);
}

/* Whether a character belongs to the one before it, whatever that is. */
static bool is_extender(uint32_t character)
{
    return is_mark(character) ||
           character_within(character, ZERO_WIDTH_NON_JOINER, ZERO_WIDTH_JOINER) ||
           character == 0xe33 || character == 0xeb3 ||    /* the Thai and Lao vowel am */
           character_within(character, 0x1160, 0x11ff) || /* Hangul vowels and final consonants */
           character_within(character, 0xd7b0, 0xd7ff) || /* more of those */
           character_within(character, 0xff9e, 0xff9f) || /* half-width voicing marks */
           character_is_emoji_modifier(character);
}

static bool is_pictograph(uint32_t character)
{
    return character_within(character, 0x2190, 0x2bff) ||
           character_within(character, 0x1f000, 0x1faff);
}

/* A virama joins the consonants on either side of it. */
static bool is_conjunct(uint32_t before, uint32_t character)
{
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    return hb_unicode_combining_class(unicode, before) == HB_UNICODE_COMBINING_CLASS_VIRAMA &&
           category_of(character) == HB_UNICODE_GENERAL_CATEGORY_OTHER_LETTER &&
           hb_unicode_script(unicode, before) == hb_unicode_script(unicode, character);
}

static bool continues_grapheme(const uint32_t *text, size_t at)
{
    uint32_t before = text[at - 1], character = text[at];
    if (character < FIRST_MARK || before == '\n')
        return false;
    return is_extender(character) || is_conjunct(before, character) ||
           (before == ZERO_WIDTH_JOINER && is_pictograph(text[0]) && is_pictograph(character)) ||
           (at == 1 && character_is_regional_indicator(before) &&
            character_is_regional_indicator(character));
}

size_t grapheme_length(const uint32_t *text, size_t count)
{
    size_t length = 1;
    while (length < count && continues_grapheme(text, length))
        length++;
    return length;
}

bool character_is_invisible(uint32_t character)
{
    static const uint32_t ranges[][2] = {
        {0xad, 0xad},       {0x34f, 0x34f},   {0x61c, 0x61c},   {0x17b4, 0x17b5},
        {0x180b, 0x180e},   {0x200b, 0x200f}, {0x202a, 0x202e}, {0x2060, 0x206f},
        {0xfe00, 0xfe0f},   {0xfeff, 0xfeff}, {0xfff0, 0xfff8}, {0x1d173, 0x1d17a},
        {0xe0000, 0xe0fff},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i][0]; i++)
        if (character <= ranges[i][1])
            return true;
    return false;
}

bool character_is_digit(uint32_t character)
{
    return category_of(character) == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER;
}

bool character_is_space(uint32_t character)
{
    return character == ' ' || character == 0xa0 || character_within(character, 0x2000, 0x200a) ||
           character == 0x202f || character == 0x205f || character == 0x3000;
}

struct character_name character_name(uint32_t character)
{
    char utf8[5];
    fribidi_unicode_to_charset(FRIBIDI_CHAR_SET_UTF8, &character, 1, utf8);
    struct character_name name;
    snprintf(name.text, sizeof name.text, "\"%s\" (U+%04X)", utf8, character);
    return name;
}
