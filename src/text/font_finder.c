#include "text/font_finder.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef HAVE_FONTCONFIG

#include <fontconfig/fontconfig.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/text.h"

/* The rest of FC_INDEX names an instance of a variable font, whose axes are set by weight here. */
#define FACE_MASK 0xffff

/* Installed fonts in order, the best for a request first. */
struct ranking {
    const struct font_request *request;
    FcFontSet *fonts;
};

struct font_finder {
    FcConfig *config;
    FcFontSet *usable; /* the installed fonts that are TrueType or OpenType and can be scaled */
    ARRAY(struct ranking) rankings;
};

static const char *string_of(const FcPattern *font, const char *property, int index)
{
    FcChar8 *value;
    return FcPatternGetString(font, property, index, &value) == FcResultMatch ? (char *)value
                                                                              : NULL;
}

static bool flag_of(const FcPattern *font, const char *property)
{
    FcBool value;
    return FcPatternGetBool(font, property, 0, &value) == FcResultMatch && value;
}

typedef bool font_filter(const FcPattern *font, const char *family);

static bool is_usable(const FcPattern *font, const char *unused)
{
    (void)unused;
    const char *format = string_of(font, FC_FONTFORMAT, 0);
    return format && (strcmp(format, "TrueType") == 0 || strcmp(format, "CFF") == 0) &&
           (flag_of(font, FC_OUTLINE) || flag_of(font, FC_COLOR)) && string_of(font, FC_FILE, 0) &&
           string_of(font, FC_FAMILY, 0);
}

static bool is_of_family(const FcPattern *font, const char *family)
{
    const char *name;
    for (int i = 0; (name = string_of(font, FC_FAMILY, i)); i++)
        if (FcStrCmpIgnoreCase((const FcChar8 *)name, (const FcChar8 *)family) == 0)
            return true;
    return false;
}

/* A new set, or NULL if memory ran out. `fonts` may be NULL. */
static FcFontSet *select_fonts(const FcFontSet *fonts, font_filter *filter, const char *family)
{
    FcFontSet *selected = FcFontSetCreate();
    for (int i = 0; selected && fonts && i < fonts->nfont; i++) {
        if (!filter(fonts->fonts[i], family))
            continue;
        if (!FcFontSetAdd(selected, fonts->fonts[i])) {
            FcFontSetDestroy(selected);
            return NULL;
        }
        FcPatternReference(fonts->fonts[i]);
    }
    return selected;
}

struct font_finder *font_finder_create(struct error *error)
{
    struct font_finder *finder = calloc(1, sizeof *finder);
    if (finder)
        finder->config = FcConfigCreate();
    if (finder && finder->config) {
        /* Unlike FcInit(), this says nothing about a missing file, and assumes no folders. */
        if (FcConfigParseAndLoad(finder->config, NULL, FcFalse))
            FcConfigBuildFonts(finder->config);
        finder->usable =
            select_fonts(FcConfigGetFonts(finder->config, FcSetSystem), is_usable, NULL);
        if (finder->usable)
            return finder;
    }
    font_finder_destroy(finder);
    (void)fail_memory(error);
    return NULL;
}

void font_finder_destroy(struct font_finder *finder)
{
    if (!finder)
        return;
    for (size_t i = 0; i < finder->rankings.count; i++)
        FcFontSetDestroy(finder->rankings.items[i].fonts);
    free(finder->rankings.items);
    if (finder->usable)
        FcFontSetDestroy(finder->usable);
    if (finder->config)
        FcConfigDestroy(finder->config);
    free(finder);
}

/*
 * A region with its own forms of Han characters. Fontconfig goes by the characters that a font
 * has, so it may give a Chinese font for Japanese. The family that is made for the region is
 * therefore asked for by name.
 */
struct han_region {
    const char *lang; /* as fontconfig writes it */
    const char *family;
};

static bool is_language(const char *tag, const char *language)
{
    return strncasecmp(tag, language, 2) == 0 && (!tag[2] || tag[2] == '-');
}

/* All NULL for another language, or for a NULL tag. */
static struct han_region han_region_of(const char *tag)
{
    if (tag && is_language(tag, "ja"))
        return (struct han_region){"ja", "Noto Sans CJK JP"};
    if (tag && is_language(tag, "ko"))
        return (struct han_region){"ko", "Noto Sans CJK KR"};
    if (!tag || !is_language(tag, "zh"))
        return (struct han_region){0};
    bool may_be_traditional = !strcasestr(tag, "-hans");
    if (may_be_traditional && (strcasestr(tag, "-hk") || strcasestr(tag, "-mo")))
        return (struct han_region){"zh-hk", "Noto Sans CJK HK"};
    if (may_be_traditional && (strcasestr(tag, "-hant") || strcasestr(tag, "-tw")))
        return (struct han_region){"zh-tw", "Noto Sans CJK TC"};
    return (struct han_region){"zh-cn", "Noto Sans CJK SC"};
}

/* A new set of the same fonts, the best first, or NULL if memory ran out. */
static FcFontSet *rank(const struct font_finder *finder, FcFontSet *fonts, const char *family,
                       const struct font_request *request)
{
    struct han_region region = han_region_of(request->lang);
    const char *lang = region.lang ? region.lang : request->lang;
    bool is_regional = region.family && strcasecmp(family, "sans-serif") == 0;
    FcPattern *pattern = FcPatternBuild(
        NULL, FC_FAMILY, FcTypeString, is_regional ? region.family : family, FC_WEIGHT,
        FcTypeInteger, FcWeightFromOpenType(installed_weight(request)), FC_SLANT, FcTypeInteger,
        request->italic ? FC_SLANT_ITALIC : FC_SLANT_ROMAN, NULL);
    if (!pattern)
        return NULL;
    FcFontSet *ranked = NULL;
    FcResult result;
    if ((!is_regional || FcPatternAddString(pattern, FC_FAMILY, (const FcChar8 *)family)) &&
        (!lang || FcPatternAddString(pattern, FC_LANG, (const FcChar8 *)lang)) &&
        FcConfigSubstitute(finder->config, pattern, FcMatchPattern)) {
        FcDefaultSubstitute(pattern);
        ranked = FcFontSetSort(finder->config, &fonts, 1, pattern, FcFalse, NULL, &result);
    }
    FcPatternDestroy(pattern);
    return ranked;
}

static struct font_match match_of(const FcPattern *font)
{
    int index = 0;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    const char *style = string_of(font, FC_STYLE, 0);
    return (struct font_match){
        {string_of(font, FC_FAMILY, 0), style ? style : "Variable", string_of(font, FC_FILE, 0)},
        index & FACE_MASK};
}

static const char *const generic_names[] = {"sans-serif", "serif", "monospace", "emoji"};

static bool is_generic(const char *family)
{
    for (size_t i = 0; i < COUNT_OF(generic_names); i++)
        if (strcasecmp(family, generic_names[i]) == 0)
            return true;
    return false;
}

static bool fail_no_family(const struct font_finder *finder, const char *family,
                           struct error *error)
{
    for (int i = 0; i < finder->usable->nfont; i++) {
        const FcPattern *font = finder->usable->fonts[i];
        const char *own = string_of(font, FC_FAMILY, 0), *style = string_of(font, FC_STYLE, 0);
        char full_name[256];
        snprintf(full_name, sizeof full_name, "%s %s", own, style ? style : "");
        if (strcasecmp(family, full_name) == 0)
            return fail_input(error,
                              "\"%s\" is a family and a style; write font = %s, and set "
                              "font-weight or font-style",
                              family, own);
    }
    struct suggestion suggestion = {.typed = family};
    for (int i = 0; i < finder->usable->nfont; i++)
        suggestion_offer(&suggestion, string_of(finder->usable->fonts[i], FC_FAMILY, 0));
    for (size_t i = 0; finder->usable->nfont > 0 && i < COUNT_OF(generic_names); i++)
        suggestion_offer(&suggestion, generic_names[i]);
    return fail_input(error, "there is no file or installed font \"%s\"; %s", family,
                      suggestion_advice(&suggestion, "install it, or name a font file "
                                                     "(`fc-list : family` lists the families)"));
}

bool font_finder_family(struct font_finder *finder, const char *family,
                        const struct font_request *request, struct font_match *match,
                        struct error *error)
{
    FcFontSet *members =
        select_fonts(finder->usable, is_generic(family) ? is_usable : is_of_family, family);
    if (!members)
        return fail_memory(error);
    FcFontSet *ranked = rank(finder, members, family, request);
    FcFontSetDestroy(members);
    if (!ranked)
        return fail_memory(error);
    bool found = ranked->nfont > 0;
    if (found)
        *match = match_of(ranked->fonts[0]);
    FcFontSetDestroy(ranked);
    return found || fail_no_family(finder, family, error);
}

static const FcFontSet *get_ranking(struct font_finder *finder, const struct font_request *request)
{
    for (size_t i = 0; i < finder->rankings.count; i++)
        if (finder->rankings.items[i].request == request)
            return finder->rankings.items[i].fonts;
    FcFontSet *fonts = rank(finder, finder->usable, "sans-serif", request);
    if (!fonts || array_push(&finder->rankings, (struct ranking){request, fonts}))
        return fonts;
    FcFontSetDestroy(fonts);
    return NULL;
}

static bool charset_has(const void *charset, uint32_t character)
{
    return FcCharSetHasChar(charset, character);
}

bool font_finder_cluster(struct font_finder *finder, const uint32_t *cluster, size_t length,
                         const struct font_request *request, struct font_match *match,
                         struct error *error)
{
    const FcFontSet *fonts = get_ranking(finder, request);
    if (!fonts)
        return fail_memory(error);
    enum presentation presentation = cluster_presentation(cluster, length);
    bool wants_color = presentation == PRESENTATION_EMOJI ||
                       (presentation == PRESENTATION_ANY && character_is_emoji(cluster[0]));
    *match = (struct font_match){0};
    for (int i = 0; i < fonts->nfont; i++) {
        const FcPattern *font = fonts->fonts[i];
        FcCharSet *charset;
        if (FcPatternGetCharSet(font, FC_CHARSET, 0, &charset) != FcResultMatch ||
            !cluster_is_covered(cluster, length, (struct character_set){charset_has, charset}))
            continue;
        bool suits = flag_of(font, FC_COLOR) == wants_color;
        if (suits || !match->font.path)
            *match = match_of(font);
        if (suits)
            break;
    }
    return true;
}

#else

struct font_finder {
    char unused;
};

struct font_finder *font_finder_create(struct error *error)
{
    struct font_finder *finder = malloc(sizeof *finder);
    if (!finder)
        (void)fail_memory(error);
    return finder;
}

void font_finder_destroy(struct font_finder *finder)
{
    free(finder);
}

bool font_finder_family(struct font_finder *finder, const char *family,
                        const struct font_request *request, struct font_match *match,
                        struct error *error)
{
    (void)finder, (void)request, (void)match;
    return fail_input(error,
                      "there is no file \"%s\", and this kmsprite was built without fontconfig, "
                      "which finds installed fonts; name a font file",
                      family);
}

bool font_finder_cluster(struct font_finder *finder, const uint32_t *cluster, size_t length,
                         const struct font_request *request, struct font_match *match,
                         struct error *error)
{
    (void)finder, (void)cluster, (void)length, (void)request, (void)error;
    *match = (struct font_match){0};
    return true;
}

#endif
