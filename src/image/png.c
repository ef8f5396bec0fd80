#include "image/png.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "pixels are taken to be B, G, R, A in memory"
#endif

/* The first cause stands: libpng reports a failed allocation as a fault in the file. */
static void on_error(png_structp png, const char *message)
{
    struct error *error = png_get_error_ptr(png);
    if (error->fault == FAULT_NONE)
        error_set(error, FAULT_INPUT, "the PNG is damaged (%s); export it again", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void *allocate(png_structp png, png_alloc_size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        (void)fail_memory((struct error *)png_get_mem_ptr(png));
    return memory;
}

static void release(png_structp png, void *memory)
{
    (void)png;
    free(memory);
}

static void read_bytes(png_structp png, png_bytep to, size_t count)
{
    struct bytes *rest = png_get_io_ptr(png);
    if (count > rest->size) {
        error_set(png_get_error_ptr(png), FAULT_INPUT,
                  "the PNG is cut off; copy or export it again");
        png_longjmp(png, 1);
    }
    memcpy(to, rest->data, count);
    *rest = (struct bytes){rest->data + count, rest->size - count};
}

static bool read_pixels(png_structp png, png_infop info, struct bitmap *bitmap,
                        struct budget *budget, struct error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, INT32_MAX, INT32_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all but tRNS */
    png_read_info(png, info);
    if (!bitmap_init(bitmap, png_get_image_width(png, info), png_get_image_height(png, info),
                     budget, error))
        return false;

    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    png_set_bgr(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < bitmap->height; y++)
            png_read_row(png, (png_bytep)bitmap_row(bitmap, y), NULL);
    png_read_end(png, NULL);
    return true;
}

bool png_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                struct error *error)
{
    *bitmap = (struct bitmap){0};
    error->fault = FAULT_NONE;
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, error, on_error, on_warning,
                                               error, allocate, release);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, read_bytes);
    bool done = info ? read_pixels(png, info, bitmap, budget, error) : fail_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    if (!done)
        bitmap_finish(bitmap, budget);
    return done;
}

static void on_write_error(png_structp png, const char *message)
{
    (void)message;
    png_longjmp(png, 1);
}

static bool write_pixels(png_structp png, png_infop info, const struct surface *frame, FILE *stream)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, stream);
    png_set_compression_level(png, 3);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_IHDR(png, info, frame->size.width, frame->size.height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    png_set_bgr(png);
    for (int y = 0; y < frame->size.height; y++)
        png_write_row(png, frame->pixels + y * frame->pitch_bytes);
    png_write_end(png, NULL);
    return true;
}

bool png_encode(const struct surface *frame, FILE *stream)
{
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_write_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool done = info && write_pixels(png, info, frame, stream);
    png_destroy_write_struct(&png, &info);
    return done;
}
