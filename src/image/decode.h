/* Decodes a picture file of any supported format, which is detected from its content. */
#pragma once

#include "image/codec.h"
#include "image/color_key.h"

/* A file whose header has been read. */
struct decoder {
    struct bytes file;
    const struct codec *codec;
    struct picture_header header;
    struct size size; /* when upright */
    /* The conversion to sRGB that the decoded pixels still need, or NULL. */
    struct color_transform *transform;
    bool lacks_lcms; /* the file has a profile, and this build cannot apply one */
    struct budget *budget;
};

/* Call decoder_finish() even on failure. */
bool decoder_init(struct decoder *decoder, struct bytes file, struct budget *budget,
                  struct error *error);
void decoder_finish(struct decoder *decoder);

/* The largest of 1, 2, 4 and 8 by which the codec can divide the size and keep `min_size`. */
int decoder_reduction(const struct decoder *decoder, struct size min_size);

/* The size that decoder_read() gives with this reduction. */
static inline struct size decoder_reduced_size(const struct decoder *decoder, int reduction)
{
    return (struct size){(decoder->size.width + reduction - 1) / reduction,
                         (decoder->size.height + reduction - 1) / reduction};
}

/*
 * Decodes the still picture or the first frame, upright and with the key applied. The caller
 * applies the transform. On failure there is nothing to finish.
 */
bool decoder_read(struct decoder *decoder, int reduction, struct color_key *key,
                  struct bitmap *bitmap, struct error *error);

/* Reads the upright size from the file's header. */
bool bitmap_measure(struct bytes file, struct size *size, struct budget *budget,
                    struct error *error);

/* Converts a bitmap to sRGB. The transform may be NULL. Fails only if cancelled. */
bool bitmap_convert(struct bitmap *bitmap, const struct color_transform *transform,
                    struct budget *budget, struct error *error);

/* As decoder_read(), at full size and converted to sRGB. */
bool bitmap_decode(struct bytes file, struct color_key *key, struct bitmap *bitmap,
                   struct budget *budget, struct error *error);

/* Reads a file and decodes it. Errors name the file. */
bool bitmap_load(const char *path, struct color_key *key, struct bitmap *bitmap,
                 struct budget *budget, struct error *error);
