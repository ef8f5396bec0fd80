#include "image/jpeg.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "image/exif.h"

/* Each scan of a progressive file costs a pass over the picture. Real files have about ten. */
#define MAX_SCANS 500

struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    struct jpeg_progress_mgr progress;
    jmp_buf on_failure;
    struct budget *budget; /* NULL while only the header is read */
    struct error *error;
    struct orientation orientation;
    uint64_t reserved_bytes; /* for libjpeg's coefficient buffers */
};

static void on_error(j_common_ptr jpeg)
{
    struct reader *reader = jpeg->client_data;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        (void)fail_memory(reader->error);
    else if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        error_set(reader->error, FAULT_INPUT, "the JPEG is cut off; copy or export it again");
    else
        error_set(reader->error, FAULT_INPUT,
                  "the JPEG is damaged or of a rare kind (%s); export it again", cause);
    longjmp(reader->on_failure, 1);
}

/* libjpeg reports lost pixels as warnings. Treat all warnings as errors, except harmless ones. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL && code != JWRN_BOGUS_PROGRESSION)
        on_error(jpeg);
}

/* libjpeg calls this for each row of blocks while it reads scans, and then for each output row. */
static void on_progress(j_common_ptr common)
{
    struct reader *reader = common->client_data;
    const struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (jpeg->input_scan_number > MAX_SCANS) {
        error_set(reader->error, FAULT_INPUT, "the JPEG has over %d scans; export it again",
                  MAX_SCANS);
        longjmp(reader->on_failure, 1);
    }
    size_t rows = jpeg->output_scanline == 0 ? DCTSIZE : jpeg->scale_denom;
    if (reader->budget && !budget_poll(reader->budget, rows * jpeg->image_width, reader->error))
        longjmp(reader->on_failure, 1);
}

static struct size upright_size(const struct reader *reader, int width, int height)
{
    return reader->orientation.swap ? (struct size){height, width} : (struct size){width, height};
}

static void find_orientation(struct reader *reader)
{
    for (jpeg_saved_marker_ptr marker = reader->jpeg.marker_list; marker; marker = marker->next)
        if (exif_orientation((struct bytes){marker->data, marker->data_length},
                             &reader->orientation))
            return;
}

/* The caller must destroy reader->jpeg, even on failure. */
static bool read_header(struct reader *reader, struct bytes file)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    jpeg->err = jpeg_std_error(&reader->handlers);
    jpeg->client_data = reader;
    reader->handlers.error_exit = on_error;
    reader->handlers.emit_message = on_message;
    reader->progress.progress_monitor = on_progress;
    if (setjmp(reader->on_failure))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    find_orientation(reader);
    struct size size = upright_size(reader, jpeg->image_width, jpeg->image_height);
    return check_picture_size(size.width, size.height, reader->error);
}

int jpeg_reduction(struct size size, struct size min_size)
{
    int divisor = 8;
    while (divisor > 1 &&
           (size.width / divisor < min_size.width || size.height / divisor < min_size.height))
        divisor /= 2;
    return divisor;
}

/* For a file with several scans, libjpeg holds all coefficients in memory, at any output size. */
static bool reserve_coefficients(struct reader *reader)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    uint64_t bytes = 0;
    for (int i = 0; i < jpeg->num_components && jpeg_has_multiple_scans(jpeg); i++)
        bytes += (uint64_t)jpeg->comp_info[i].width_in_blocks *
                 jpeg->comp_info[i].height_in_blocks * sizeof(JBLOCK);
    if (!budget_reserve(reader->budget, bytes, reader->error))
        return false;
    reader->reserved_bytes = bytes;
    return true;
}

/* Converts a sample to a colour. Adobe's CMYK files store inverted values. */
static color color_of(const struct jpeg_decompress_struct *jpeg, const JSAMPLE *sample)
{
    if (jpeg->out_color_space != JCS_CMYK)
        return COLOR_BLACK | sample[0] << 16 | sample[1] << 8 | sample[2];
    uint32_t invert = jpeg->saw_Adobe_marker ? 0 : 0xff, light = sample[3] ^ invert;
    return COLOR_BLACK | multiply_255(sample[0] ^ invert, light) << 16 |
           multiply_255(sample[1] ^ invert, light) << 8 | multiply_255(sample[2] ^ invert, light);
}

static void store_row(const struct reader *reader, const JSAMPLE *samples, int row,
                      struct bitmap *bitmap)
{
    struct orientation orientation = reader->orientation;
    for (int column = 0; column < (int)reader->jpeg.output_width; column++) {
        int x = orientation.swap ? row : column, y = orientation.swap ? column : row;
        color *line = bitmap_row(bitmap, orientation.mirror_y ? bitmap->height - 1 - y : y);
        line[orientation.mirror_x ? bitmap->width - 1 - x : x] = color_of(&reader->jpeg, samples);
        samples += reader->jpeg.output_components;
    }
}

static bool read_pixels(struct reader *reader, int reduction, struct bitmap *bitmap)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (setjmp(reader->on_failure))
        return false;
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_RGB;
    jpeg->scale_num = 1; /* The default is 8 in IJG's libjpeg. */
    jpeg->scale_denom = reduction;
    jpeg_calc_output_dimensions(jpeg);
    struct size size = upright_size(reader, jpeg->output_width, jpeg->output_height);
    if (!reserve_coefficients(reader) ||
        !bitmap_init(bitmap, size.width, size.height, reader->budget, reader->error))
        return false;

    jpeg_start_decompress(jpeg);
    JSAMPARRAY rows =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->output_width * 4, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        jpeg_read_scanlines(jpeg, rows, 1);
        store_row(reader, rows[0], jpeg->output_scanline - 1, bitmap);
    }
    jpeg_finish_decompress(jpeg);
    return true;
}

bool jpeg_measure(struct bytes file, struct size *size, struct error *error)
{
    struct reader reader = {.error = error};
    bool done = read_header(&reader, file);
    *size = upright_size(&reader, reader.jpeg.image_width, reader.jpeg.image_height);
    jpeg_destroy_decompress(&reader.jpeg);
    return done;
}

bool jpeg_decode(struct bytes file, int reduction, struct bitmap *bitmap, struct budget *budget,
                 struct error *error)
{
    struct reader reader = {.budget = budget, .error = error};
    *bitmap = (struct bitmap){0};
    bool done = read_header(&reader, file) && read_pixels(&reader, reduction, bitmap);
    jpeg_destroy_decompress(&reader.jpeg);
    budget_release(budget, reader.reserved_bytes);
    if (!done)
        bitmap_finish(bitmap, budget);
    return done;
}
