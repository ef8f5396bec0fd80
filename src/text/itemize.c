#include "text/itemize.h"

#include <fribidi.h>
#include <linebreak.h>
#include <pthread.h>
#include <stdlib.h>

#include "text/characters.h"

/* Finding the font of a grapheme and shaping it takes at most as long as this many pixels. */
#define GRAPHEME_WORK 1024

/* A longer grapheme is shaped in pieces: HarfBuzz's time grows with the square of its length. */
#define MAX_GRAPHEME 32

struct itemizer {
    struct itemized_text *text;
    const struct text_style *style;
    struct budget *budget;
    struct error *error;
};

static bool report_missing(const struct itemizer *itemizer, uint32_t character)
{
    const struct text_style *style = itemizer->style;
    if (style->missing.note)
        style->missing.note(style->missing.context, character);
    return style->missing.note || style->lenient ||
           fail_input(itemizer->error, "no font has %s; set font = a file that has it",
                      character_name(character).text);
}

/* For a grapheme that no one font has whole: each of its characters takes a font of its own. */
static bool find_fonts_singly(const struct itemizer *itemizer, struct span grapheme)
{
    struct itemized_text *text = itemizer->text;
    for (size_t i = grapheme.start; i < grapheme.end; i++) {
        struct font **font = &text->info[i].font;
        if (!font_list_find(itemizer->style->fonts, &text->characters[i], 1, font,
                            itemizer->error) ||
            (!*font && !report_missing(itemizer, text->characters[i])))
            return false;
    }
    return true;
}

static bool find_font(const struct itemizer *itemizer, struct span grapheme)
{
    struct itemized_text *text = itemizer->text;
    const uint32_t *characters = text->characters + grapheme.start;
    size_t length = grapheme.end - grapheme.start;
    struct font *font = NULL;
    if (*characters == '\n')
        return true;
    /* An invisible character stays in the run of the character before it. */
    if (length == 1 && grapheme.start > 0 && character_is_invisible(*characters))
        font = text->info[grapheme.start - 1].font;
    if (!font &&
        !font_list_find(itemizer->style->fonts, characters, length, &font, itemizer->error))
        return false;
    for (size_t i = grapheme.start; i < grapheme.end; i++)
        text->info[i].font = font;
    return font || find_fonts_singly(itemizer, grapheme);
}

static bool find_graphemes_and_fonts(const struct itemizer *itemizer)
{
    struct itemized_text *text = itemizer->text;
    size_t count = text->ellipsis + 1;
    for (size_t at = 0, end; at < count; at = end) {
        end = at + grapheme_length(text->characters + at, min64(count - at, MAX_GRAPHEME));
        text->info[end - 1].ends_run = end - at == MAX_GRAPHEME;
        text->info[at].starts_grapheme = true;
        if (!budget_poll(itemizer->budget, GRAPHEME_WORK, itemizer->error) ||
            !find_font(itemizer, (struct span){at, end}))
            return false;
    }
    return true;
}

/* Returns false for spaces, digits, punctuation and marks, which many scripts share. */
static bool find_own_script(uint32_t character, hb_script_t *script)
{
    hb_script_t own = hb_unicode_script(hb_unicode_funcs_get_default(), character);
    if (own == HB_SCRIPT_COMMON || own == HB_SCRIPT_INHERITED || own == HB_SCRIPT_UNKNOWN)
        return false;
    *script = own;
    return true;
}

/* A shared character takes the script before it, or at the start the paragraph's first script. */
static void find_scripts(struct itemized_text *text, struct span paragraph)
{
    hb_script_t script = HB_SCRIPT_COMMON;
    for (size_t i = paragraph.start; i < paragraph.end; i++)
        if (find_own_script(text->characters[i], &script))
            break;
    for (size_t i = paragraph.start; i < paragraph.end; i++) {
        if (text->info[i].starts_grapheme)
            find_own_script(text->characters[i], &script);
        text->info[i].script = script;
    }
}

static bool is_all_left_to_right(const struct itemized_text *text, struct span paragraph)
{
    for (size_t i = paragraph.start; i < paragraph.end; i++)
        if (fribidi_get_bidi_type(text->characters[i]) & (FRIBIDI_MASK_RTL | FRIBIDI_MASK_ARABIC))
            return false;
    return true;
}

static bool find_levels(struct itemized_text *text, struct span paragraph, struct error *error)
{
    size_t count = paragraph.end - paragraph.start;
    if (count == 0 || is_all_left_to_right(text, paragraph))
        return true;
    const uint32_t *characters = text->characters + paragraph.start;
    struct character_info *info = text->info + paragraph.start;
    FriBidiCharType *types = calloc(count, sizeof *types);
    FriBidiBracketType *brackets = calloc(count, sizeof *brackets);
    FriBidiLevel *levels = calloc(count, sizeof *levels);
    FriBidiParType direction = FRIBIDI_PAR_ON; /* that of its first letter */
    bool done = types && brackets && levels;
    if (done) {
        fribidi_get_bidi_types(characters, count, types);
        fribidi_get_bracket_types(characters, count, types, brackets);
        done = fribidi_get_par_embedding_levels_ex(types, brackets, count, &direction, levels);
    }
    for (size_t i = 0; done && i < count; i++) {
        info[i].level = (int8_t)(i == 0 || info[i].starts_grapheme ? levels[i] : info[i - 1].level);
        info[i].paragraph_level = FRIBIDI_DIR_TO_LEVEL(direction);
    }
    free(types);
    free(brackets);
    free(levels);
    return done || fail_memory(error);
}

/*
 * libunibreak 1.1 aborts at the letters of a flag, takes U+FFFF for the end of the text, and does
 * not know newer emoji. Each of these is given to it as an ideograph, which breaks as an emoji
 * does.
 */
static uint32_t form_for_breaking(uint32_t character)
{
    return character == 0xffff || (character >= 0x1f1e6 && character <= 0x1faff) ? 0x4e00
                                                                                 : character;
}

static bool find_words(const struct itemizer *itemizer)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_linebreak);
    struct itemized_text *text = itemizer->text;
    size_t count = text->count + 1;
    uint32_t *forms = malloc(count * sizeof *forms);
    char *breaks_after = malloc(count);
    bool done = forms && breaks_after;
    if (done) {
        for (size_t i = 0; i < count; i++)
            forms[i] = form_for_breaking(text->characters[i]);
        set_linebreaks_utf32(forms, count, itemizer->style->lang, breaks_after);
        for (size_t i = 1; i < text->count; i++)
            text->info[i].starts_word =
                text->info[i].starts_grapheme && breaks_after[i - 1] == LINEBREAK_ALLOWBREAK;
    }
    free(forms);
    free(breaks_after);
    return done || fail_memory(itemizer->error);
}

/* The built-in font kerns across scripts, and draws a space of any width as an ordinary one. */
static void adapt_to_builtin_font(struct itemized_text *text)
{
    for (size_t i = 0; i < text->count; i++) {
        if (!text->info[i].font || !font_is_builtin(text->info[i].font))
            continue;
        text->info[i].script = HB_SCRIPT_LATIN;
        if (character_is_space(text->characters[i]))
            text->characters[i] = ' ';
    }
}

static bool decode(struct itemized_text *text, const char *utf8, bool lenient, struct error *error)
{
    character_list list = {0};
    bool done = characters_decode(utf8, lenient, &list, error);
    *text = (struct itemized_text){
        .count = list.count, .hyphen = list.count + 1, .ellipsis = list.count + 2};
    if (done && array_push(&list, '\n') && array_push(&list, '-') && array_push(&list, ELLIPSIS))
        text->info = calloc(list.count, sizeof *text->info);
    text->characters = list.items;
    return done && (text->info || fail_memory(error));
}

bool itemize(struct itemized_text *text, const char *utf8, const struct text_style *style,
             struct budget *budget, struct error *error)
{
    struct itemizer itemizer = {text, style, budget, error};
    if (!decode(text, utf8, style->lenient, error) || !find_graphemes_and_fonts(&itemizer) ||
        (style->wrap_width > 0 && !find_words(&itemizer)))
        return false;
    for (size_t at = 0; at < text->count;) {
        struct span paragraph = paragraph_at(text, at);
        find_scripts(text, paragraph);
        if (!find_levels(text, paragraph, error))
            return false;
        at = paragraph.end + 1;
    }
    adapt_to_builtin_font(text);
    return true;
}

void itemized_text_finish(struct itemized_text *text)
{
    free(text->characters);
    free(text->info);
}

struct span first_run(const struct itemized_text *text, struct span span)
{
    const struct character_info *first = &text->info[span.start], *next = first + 1;
    while (next < text->info + span.end && !next[-1].ends_run && next->font == first->font &&
           next->script == first->script && next->level == first->level)
        next++;
    return (struct span){span.start, next - text->info};
}

struct span paragraph_at(const struct itemized_text *text, size_t start)
{
    size_t end = start;
    while (text->characters[end] != '\n')
        end++;
    return (struct span){start, end};
}
