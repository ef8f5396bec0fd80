#include "image/color_profile.h"

#ifdef HAVE_LCMS

#include <lcms2.h>
#include <stdlib.h>

/* What Little CMS keeps for a transform: a table over four inks, or one over three channels. */
#define CMYK_TRANSFORM_BYTES (1 << 20)
#define RGB_TRANSFORM_BYTES (256 << 10)

/* The many profiles that stand for sRGB differ from each other by up to this many levels. */
#define SRGB_TOLERANCE 2

struct color_transform {
    enum color_model model; /* of the profile */
    cmsHTRANSFORM handle;
    color greys[256]; /* for COLOR_MODEL_GREY, the colour of each level, with an alpha of 0 */
    uint64_t reserved_bytes;
};

bool color_profiles_are_supported(void)
{
    return true;
}

static cmsHTRANSFORM open_transform(cmsHPROFILE profile, enum color_model model, uint32_t flags)
{
    static const uint32_t formats[] = {[COLOR_MODEL_RGB] = TYPE_BGRA_8,
                                       [COLOR_MODEL_GREY] = TYPE_GRAY_8,
                                       [COLOR_MODEL_CMYK] = TYPE_CMYK_8};
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    if (!srgb)
        return NULL;
    cmsHTRANSFORM handle =
        cmsCreateTransform(profile, formats[model], srgb, TYPE_BGRA_8, INTENT_PERCEPTUAL, flags);
    cmsCloseProfile(srgb);
    return handle;
}

void color_transform_pixels(const struct color_transform *transform, color *pixels, int count)
{
    if (transform->model == COLOR_MODEL_GREY) {
        for (int i = 0; i < count; i++)
            pixels[i] = (pixels[i] & COLOR_BLACK) | transform->greys[pixels[i] & 0xff];
        return;
    }
    cmsDoTransform(transform->handle, pixels, pixels, count); /* leaves each alpha byte alone */
    for (int i = 0; transform->model == COLOR_MODEL_CMYK && i < count; i++)
        pixels[i] |= COLOR_BLACK;
}

static bool changes_color(const struct color_transform *transform, color before)
{
    color after = before;
    color_transform_pixels(transform, &after, 1);
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(before >> shift & 0xff) - (int)(after >> shift & 0xff)) > SRGB_TOLERANCE)
            return true;
    return false;
}

/* Tries 16 greys, and 64 colours of an RGB profile. A profile's name does not tell what it does. */
static bool is_srgb(const struct color_transform *transform)
{
    if (transform->model == COLOR_MODEL_CMYK)
        return false;
    for (color level = 0; level < 16; level++)
        if (changes_color(transform, level * 0x111111))
            return false;
    for (color i = 0; transform->model == COLOR_MODEL_RGB && i < 64; i++)
        if (changes_color(transform,
                          0x303030 + ((i >> 4) << 16 | (i >> 2 & 3) << 8 | (i & 3)) * 69))
            return false;
    return true;
}

/*
 * Returns false if there is nothing to convert. Only a transform that is needed is optimized, as
 * that takes most of the time.
 */
static bool prepare(struct color_transform *transform, cmsHPROFILE profile)
{
    transform->handle = open_transform(profile, transform->model, cmsFLAGS_NOOPTIMIZE);
    if (!transform->handle)
        return false;
    for (int i = 0; transform->model == COLOR_MODEL_GREY && i < 256; i++)
        cmsDoTransform(transform->handle, &(uint8_t){i}, &transform->greys[i], 1);
    if (is_srgb(transform))
        return false;
    if (transform->model == COLOR_MODEL_GREY)
        return true;
    cmsDeleteTransform(transform->handle);
    transform->handle = open_transform(profile, transform->model, 0);
    return transform->handle != NULL;
}

static bool create(cmsHPROFILE profile, enum color_model model, struct color_transform **result,
                   struct budget *budget, struct error *error)
{
    struct color_transform *transform = calloc(1, sizeof *transform);
    if (!transform)
        return fail_memory(error);
    /* A grey picture may have an RGB profile. Little CMS refuses any other mismatch. */
    bool is_rgb = model == COLOR_MODEL_GREY && cmsGetColorSpace(profile) == cmsSigRgbData;
    transform->model = is_rgb ? COLOR_MODEL_RGB : model;
    uint64_t bytes = model == COLOR_MODEL_CMYK ? CMYK_TRANSFORM_BYTES : RGB_TRANSFORM_BYTES;
    bool is_needed = prepare(transform, profile);
    if (!is_needed || !budget_reserve(budget, bytes, error)) {
        color_transform_destroy(transform, budget);
        return !is_needed;
    }
    transform->reserved_bytes = bytes;
    *result = transform;
    return true;
}

bool color_transform_create(struct bytes profile, enum color_model model,
                            struct color_transform **transform, struct budget *budget,
                            struct error *error)
{
    *transform = NULL;
    cmsHPROFILE handle = profile.size ? cmsOpenProfileFromMem(profile.data, profile.size) : NULL;
    if (!handle)
        return true;
    bool done = create(handle, model, transform, budget, error);
    cmsCloseProfile(handle);
    return done;
}

void color_transform_destroy(struct color_transform *transform, struct budget *budget)
{
    if (!transform)
        return;
    if (transform->handle)
        cmsDeleteTransform(transform->handle);
    budget_release(budget, transform->reserved_bytes);
    free(transform);
}

#else

bool color_profiles_are_supported(void)
{
    return false;
}

bool color_transform_create(struct bytes profile, enum color_model model,
                            struct color_transform **transform, struct budget *budget,
                            struct error *error)
{
    (void)profile, (void)model, (void)budget, (void)error;
    *transform = NULL;
    return true;
}

void color_transform_destroy(struct color_transform *transform, struct budget *budget)
{
    (void)transform, (void)budget;
}

void color_transform_pixels(const struct color_transform *transform, color *pixels, int count)
{
    (void)transform, (void)pixels, (void)count;
}

#endif
