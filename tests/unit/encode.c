#include "encode.h"

#include <gif_lib.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "base/array.h"
#include "image/png.h"
#include "unit.h"

static uint8_t zero_row[4 * MAX_SIDE];

struct memory_file {
    FILE *stream;
    char *data;
    size_t size;
};

static FILE *memory_file_open(struct memory_file *file)
{
    file->stream = open_memstream(&file->data, &file->size);
    assert_non_null(file->stream);
    return file->stream;
}

static struct bytes memory_file_close(struct memory_file *file)
{
    assert_int_equal(fclose(file->stream), 0);
    return (struct bytes){(const uint8_t *)file->data, file->size};
}

struct bytes encode_png(struct size size)
{
    struct memory_file file;
    assert_true(
        png_encode(&(struct surface){.pixels = zero_row, .size = size}, memory_file_open(&file)));
    return memory_file_close(&file);
}

struct bytes encode_jpeg(struct size size, bool progressive)
{
    struct memory_file file;
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&handlers)};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, memory_file_open(&file));
    jpeg.image_width = size.width;
    jpeg.image_height = size.height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < size.height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){zero_row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return memory_file_close(&file);
}

static int write_gif_bytes(GifFileType *gif, const GifByteType *data, int count)
{
    return (int)fwrite(data, 1, count, gif->UserData);
}

struct bytes encode_gif(struct size size, int frame_count)
{
    struct memory_file file;
    GifFileType *gif = EGifOpen(memory_file_open(&file), write_gif_bytes, NULL);
    const ColorMapObject palette = {
        .ColorCount = 2, .BitsPerPixel = 1, .Colors = (GifColorType[2]){{0}}};
    assert_int_equal(EGifPutScreenDesc(gif, size.width, size.height, 1, 0, &palette), GIF_OK);
    for (int frame = 0; frame < frame_count; frame++) {
        assert_int_equal(EGifPutImageDesc(gif, 0, 0, size.width, size.height, false, NULL), GIF_OK);
        for (int y = 0; y < size.height; y++)
            assert_int_equal(EGifPutLine(gif, zero_row, size.width), GIF_OK);
    }
    assert_int_equal(EGifCloseFile(gif, NULL), GIF_OK);
    return memory_file_close(&file);
}

struct bytes encode_bmp(struct size size, bool run_length)
{
    /* The rest of the file header, an info header of 20 bytes, and a palette of one colour. */
    const uint32_t header[] = {0, 0, 38, 20, size.width, size.height, 8 << 16 | 1, run_length, 0};
    struct memory_file file;
    FILE *stream = memory_file_open(&file);
    fputs("BM", stream);
    fwrite(header, sizeof *header, COUNT_OF(header), stream);
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; run_length && x < size.width; x += 128)
            fwrite("\x80\0", 1, 2, stream);
        fwrite(zero_row, 1, run_length ? 2 : size.width, stream);
    }
    return memory_file_close(&file);
}
