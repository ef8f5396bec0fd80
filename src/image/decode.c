#include "image/decode.h"

#include "image/file_format.h"

bool decoder_init(struct decoder *decoder, struct bytes file, struct budget *budget,
                  struct error *error)
{
    *decoder = (struct decoder){.file = file, .codec = file_format_codec(file), .budget = budget};
    if (!decoder->codec)
        return file_format_fail(file, error);
    struct picture_header *header = &decoder->header;
    bool done = decoder->codec->read_header(file, header, budget, error);
    decoder->size = orientation_size(header->orientation, header->size);
    decoder->lacks_lcms = header->profile.size > 0 && !color_profiles_are_supported();
    done =
        done && check_picture_size(decoder->size.width, decoder->size.height, error) &&
        color_transform_create(header->profile, header->model, &decoder->transform, budget, error);
    budget_release_file(budget, &header->profile);
    return done;
}

void decoder_finish(struct decoder *decoder)
{
    color_transform_destroy(decoder->transform, decoder->budget);
    decoder->transform = NULL;
}

int decoder_reduction(const struct decoder *decoder, struct size min_size)
{
    int divisor = decoder->codec->decode_reduced ? 8 : 1;
    while (divisor > 1 && (decoder->size.width / divisor < min_size.width ||
                           decoder->size.height / divisor < min_size.height))
        divisor /= 2;
    return divisor;
}

static bool set_upright(const struct decoder *decoder, struct bitmap *bitmap, struct error *error)
{
    if (orientation_is_upright(decoder->header.orientation))
        return true;
    struct bitmap stored = *bitmap;
    bool done =
        orientation_apply(decoder->header.orientation, &stored, bitmap, decoder->budget, error);
    bitmap_finish(&stored, decoder->budget);
    return done;
}

/* The colour of CMYK inks where there is no profile. */
static color color_of_inks(uint32_t inks)
{
    uint32_t light = ~inks >> 24;
    return COLOR_BLACK | multiply_255(~inks & 0xff, light) << 16 |
           multiply_255(~inks >> 8 & 0xff, light) << 8 | multiply_255(~inks >> 16 & 0xff, light);
}

/*
 * Inks leave no room for alpha, so they are keyed and converted in one step, which uses up the
 * transform. The key is compared with the colour that the inks have without the profile.
 */
static bool convert_inks(struct decoder *decoder, struct color_key *key, struct bitmap *bitmap,
                         struct error *error)
{
    color_key_set_corner(key, color_of_inks(bitmap->pixels[0]));
    for (int y = 0; y < bitmap->height; y++) {
        if (!budget_poll(decoder->budget, bitmap->width, error))
            return false;
        color *row = bitmap_row(bitmap, y);
        for (int x = 0; x < bitmap->width; x++) {
            color plain = color_of_inks(row[x]);
            if (color_key_matches(*key, plain))
                row[x] = 0;
            else if (decoder->transform)
                color_transform_pixels(decoder->transform, &row[x], 1);
            else
                row[x] = plain;
        }
    }
    decoder_finish(decoder);
    return true;
}

bool decoder_read(struct decoder *decoder, int reduction, struct color_key *key,
                  struct bitmap *bitmap, struct error *error)
{
    const struct codec *codec = decoder->codec;
    struct budget *budget = decoder->budget;
    if (reduction > 1 ? !codec->decode_reduced(decoder->file, reduction, bitmap, budget, error)
                      : !codec->decode(decoder->file, bitmap, budget, error))
        return false;
    bool done =
        set_upright(decoder, bitmap, error) &&
        (decoder->header.model == COLOR_MODEL_CMYK ? convert_inks(decoder, key, bitmap, error)
                                                   : color_key_apply(key, bitmap, budget, error));
    if (!done)
        bitmap_finish(bitmap, budget);
    return done;
}

bool bitmap_measure(struct bytes file, struct size *size, struct budget *budget,
                    struct error *error)
{
    struct decoder decoder;
    bool done = decoder_init(&decoder, file, budget, error);
    *size = decoder.size;
    decoder_finish(&decoder);
    return done;
}

bool bitmap_convert(struct bitmap *bitmap, const struct color_transform *transform,
                    struct budget *budget, struct error *error)
{
    for (int y = 0; transform && y < bitmap->height; y++) {
        if (!budget_poll(budget, bitmap->width, error))
            return false;
        color_transform_pixels(transform, bitmap_row(bitmap, y), bitmap->width);
    }
    return true;
}

bool bitmap_decode(struct bytes file, struct color_key *key, struct bitmap *bitmap,
                   struct budget *budget, struct error *error)
{
    *bitmap = (struct bitmap){0};
    struct decoder decoder;
    bool done = decoder_init(&decoder, file, budget, error) &&
                decoder_read(&decoder, 1, key, bitmap, error) &&
                bitmap_convert(bitmap, decoder.transform, budget, error);
    decoder_finish(&decoder);
    if (!done)
        bitmap_finish(bitmap, budget);
    return done;
}

bool bitmap_load(const char *path, struct color_key *key, struct bitmap *bitmap,
                 struct budget *budget, struct error *error)
{
    struct bytes file;
    *bitmap = (struct bitmap){0};
    if (!budget_read_file(budget, path, &file, error))
        return false;
    bool done = bitmap_decode(file, key, bitmap, budget, error);
    budget_release_file(budget, &file);
    if (!done)
        error_locate(error, "%s", path);
    return done;
}
