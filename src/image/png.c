#include "image/png.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "pixels are taken to be B, G, R, A in memory"
#endif

/* Keeps an error that is already set, because libpng reports a failed allocation as a bad file. */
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

struct reader {
    png_structp png;
    png_infop info;
    struct bytes rest;
    struct size size;
};

/* Sets the reader's size. Destroy its `png` and `info` even on failure. */
static bool read_header(struct reader *reader, struct error *error)
{
    error->fault = FAULT_NONE;
    png_structp png = reader->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, error, on_error,
                                                             on_warning, error, allocate, release);
    png_infop info = reader->info = png_create_info_struct(png);
    if (!info)
        return fail_memory(error);
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, &reader->rest, read_bytes);
    png_set_user_limits(png, INT32_MAX, INT32_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* skips all but tRNS */
    png_read_info(png, info);
    reader->size = (struct size){png_get_image_width(png, info), png_get_image_height(png, info)};
    return check_picture_size(reader->size.width, reader->size.height, error);
}

/* Nothing after the last pixel is read, so the file may lack its IEND. */
static bool read_pixels(png_structp png, png_infop info, struct bitmap *bitmap,
                        struct budget *budget, struct error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    png_set_bgr(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < bitmap->height; y++) {
            if (!budget_poll(budget, bitmap->width, error))
                return false;
            png_read_row(png, (png_bytep)bitmap_row(bitmap, y), NULL);
        }
    }
    return true;
}

bool png_measure(struct bytes file, struct size *size, struct error *error)
{
    struct reader reader = {.rest = file};
    bool done = read_header(&reader, error);
    *size = reader.size;
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    return done;
}

bool png_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                struct error *error)
{
    *bitmap = (struct bitmap){0};
    struct reader reader = {.rest = file};
    bool done = read_header(&reader, error) &&
                bitmap_init(bitmap, reader.size.width, reader.size.height, budget, error) &&
                read_pixels(reader.png, reader.info, bitmap, budget, error);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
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
