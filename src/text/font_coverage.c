#include "text/font_coverage.h"

#include <hb.h>

#include "text/characters.h"

#define NON_BREAKING_HYPHEN 0x2011
#define HYPHEN 0x2010
#define KEYCAP 0x20e3
#define TEXT_SELECTOR 0xfe0e
#define EMOJI_SELECTOR 0xfe0f

static bool is_covered(uint32_t character, struct character_set set)
{
    for (;;) {
        if (set.has(set.context, character) || character_is_invisible(character))
            return true;
        if (character_is_space(character)) /* HarfBuzz makes every space from the plain one */
            return set.has(set.context, ' ');
        if (character == NON_BREAKING_HYPHEN)
            return set.has(set.context, HYPHEN);
        hb_codepoint_t base, mark;
        if (!hb_unicode_decompose(hb_unicode_funcs_get_default(), character, &base, &mark) ||
            (mark && !set.has(set.context, mark)))
            return false;
        character = base;
    }
}

bool cluster_is_covered(const uint32_t *cluster, size_t length, struct character_set set)
{
    for (size_t start = 0, end; start < length; start = end) {
        /* Takes the longest run from `start` that composes to a covered character. */
        hb_codepoint_t composed = cluster[start];
        end = is_covered(composed, set) ? start + 1 : start;
        for (size_t i = start + 1; i < length; i++) {
            if (!hb_unicode_compose(hb_unicode_funcs_get_default(), composed, cluster[i],
                                    &composed))
                break;
            if (is_covered(composed, set))
                end = i + 1;
        }
        if (end == start)
            return false;
    }
    return true;
}

enum presentation cluster_presentation(const uint32_t *cluster, size_t length)
{
    for (size_t i = 1; i < length; i++) {
        uint32_t c = cluster[i];
        if (c == TEXT_SELECTOR)
            return PRESENTATION_TEXT;
        if (c == EMOJI_SELECTOR || c == KEYCAP || character_is_regional_indicator(c) ||
            character_is_emoji_modifier(c) ||
            (c == ZERO_WIDTH_JOINER && character_within(cluster[0], 0x1f000, 0x1faff)))
            return PRESENTATION_EMOJI;
    }
    return PRESENTATION_ANY;
}

bool character_is_emoji(uint32_t character)
{
    /* Unicode's Emoji_Presentation property below U+10000, and all the pictographs above. */
    static const uint32_t ranges[][2] = {
        {0x231a, 0x231b}, {0x23e9, 0x23ec}, {0x23f0, 0x23f0}, {0x23f3, 0x23f3},  {0x25fd, 0x25fe},
        {0x2614, 0x2615}, {0x2648, 0x2653}, {0x267f, 0x267f}, {0x2693, 0x2693},  {0x26a1, 0x26a1},
        {0x26aa, 0x26ab}, {0x26bd, 0x26be}, {0x26c4, 0x26c5}, {0x26ce, 0x26ce},  {0x26d4, 0x26d4},
        {0x26ea, 0x26ea}, {0x26f2, 0x26f3}, {0x26f5, 0x26f5}, {0x26fa, 0x26fa},  {0x26fd, 0x26fd},
        {0x2705, 0x2705}, {0x270a, 0x270b}, {0x2728, 0x2728}, {0x274c, 0x274c},  {0x274e, 0x274e},
        {0x2753, 0x2755}, {0x2757, 0x2757}, {0x2795, 0x2797}, {0x27b0, 0x27b0},  {0x27bf, 0x27bf},
        {0x2b1b, 0x2b1c}, {0x2b50, 0x2b50}, {0x2b55, 0x2b55}, {0x1f000, 0x1faff}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (character_within(character, ranges[i][0], ranges[i][1]))
            return true;
    return false;
}
