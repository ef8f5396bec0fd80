#include "text/characters.h"

#include <fribidi.h>

#include "base/text.h"

#define FATHATAN 0x64b
#define KASRA 0x650
#define SHADDA 0x651

/* For each combining accent, pairs of a bare letter and the same with that accent. */
static const struct accent {
    uint32_t mark;
    const uint32_t *pairs;
} accents[] = {
    {0x300, U"AÀEÈIÌOÒUÙaàeèiìoòuùЕЀИЍеѐиѝ"},
    {0x301,
     U"AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzźΑΆΕΈΗΉΙΊΟΌΥΎΩΏαάεέηήιίοόυύωώГЃКЌгѓкќ"},
    {0x302, U"AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷ"},
    {0x303, U"AÃNÑOÕaãnñoõIĨiĩUŨuũ"},
    {0x304, U"AĀaāEĒeēIĪiīOŌoōUŪuū"},
    {0x306, U"AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭУЎИЙийуў"},
    {0x307, U"CĊcċEĖeėGĠgġIİZŻzż"},
    {0x308, U"AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸΙΪΥΫιϊυϋЕЁІЇеёії"},
    {0x30a, U"AÅaåUŮuů"},
    {0x30b, U"OŐoőUŰuű"},
    {0x30c, U"CČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzž"},
    {0x326, U"SȘsșTȚtț"},
    {0x327, U"CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţ"},
    {0x328, U"AĄaąEĘeęIĮiįUŲuų"},
};

static bool within(uint32_t character, uint32_t first, uint32_t last)
{
    return character >= first && character <= last;
}

/* 0 if the two do not make one. */
static uint32_t compose(uint32_t letter, uint32_t mark)
{
    for (const struct accent *accent = accents; accent < accents + COUNT_OF(accents); accent++)
        for (const uint32_t *pair = accent->pairs; accent->mark == mark && *pair; pair += 2)
            if (pair[0] == letter)
                return pair[1];
    return 0;
}

static uint32_t plain_form(uint32_t character)
{
    if (character == '\r' || character == 0x2028 || character == 0x2029)
        return '\n';
    return character == '\t' ? ' ' : character;
}

/* Unicode's order has an Arabic vowel before the doubling sign, but it is stacked on top of it. */
static void put_shadda_first(uint32_t *text, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (text[i] == SHADDA && within(text[i - 1], FATHATAN, KASRA)) {
            text[i] = text[i - 1];
            text[i - 1] = SHADDA;
        }
    }
}

bool characters_decode(const char *text, bool lenient, character_list *list, struct error *error)
{
    while (*text) {
        text += text[0] == '\r' && text[1] == '\n';
        int32_t next = utf8_next(&text);
        if (next < 0 && !lenient)
            return fail_input(error, "the text is not UTF-8; give it in that encoding");
        uint32_t character = next < 0 ? '?' : plain_form(next);
        uint32_t composed = list->count ? compose(list->items[list->count - 1], character) : 0;
        if (composed)
            list->items[list->count - 1] = composed;
        else if (list->count == MAX_CHARACTERS)
            return fail_input(error, "the text is over the limit of %d characters; shorten it",
                              MAX_CHARACTERS);
        else if (!array_push(list, character))
            return fail_memory(error);
    }
    put_shadda_first(list->items, list->count);
    return true;
}

bool characters_arrange(const uint32_t *line, size_t count, uint32_t *seen, struct error *error)
{
    FriBidiParType direction = FRIBIDI_PAR_ON; /* that of its first letter */
    return count == 0 || fribidi_log2vis(line, count, &direction, seen, NULL, NULL, NULL) ||
           fail_memory(error);
}

bool character_is_invisible(uint32_t character)
{
    static const uint32_t ranges[][2] = {
        {0xad, 0xad},     {0x34f, 0x34f},   {0x61c, 0x61c},   {0x180b, 0x180f}, {0x200b, 0x200f},
        {0x202a, 0x202e}, {0x2060, 0x206f}, {0xfe00, 0xfe0f}, {0xfeff, 0xfeff}, {0xe0000, 0xe0fff},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (within(character, ranges[i][0], ranges[i][1]))
            return true;
    return false;
}

bool character_is_space(uint32_t character)
{
    return character == ' ' || character == 0xa0 || within(character, 0x2000, 0x200a) ||
           character == 0x202f || character == 0x205f || character == 0x3000;
}

bool character_is_centred_mark(uint32_t character)
{
    /* Latin, Greek, Cyrillic, Hebrew and Arabic. Fonts for later scripts place their own. */
    return character < 0x700 && fribidi_get_bidi_type(character) == FRIBIDI_TYPE_NSM;
}
