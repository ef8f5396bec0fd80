#include "image/jpeg.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

/* Each scan of a progressive file costs a pass over the picture. Real files have about ten. */
#define MAX_SCANS 500

#define EXIF_MARKER (JPEG_APP0 + 1)
#define PROFILE_MARKER (JPEG_APP0 + 2)

/* Each piece of a profile starts with this text, its number from 1, and the count of pieces. */
#define PROFILE_SIGNATURE "ICC_PROFILE"
#define PIECE_HEADER_BYTES (sizeof PROFILE_SIGNATURE + 2)

struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    struct jpeg_progress_mgr progress;
    jmp_buf on_failure;
    struct budget *budget; /* NULL while only the header is read */
    struct error *error;
    struct orientation orientation;
    bool reached_end;        /* of the file, without an end marker */
    uint64_t reserved_bytes; /* for libjpeg's coefficient buffers */
};

static void on_error(j_common_ptr jpeg)
{
    struct reader *reader = jpeg->client_data;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        (void)fail_memory(reader->error);
    else if (reader->reached_end)
        error_set(reader->error, FAULT_INPUT, "the JPEG is cut off; copy or export it again");
    else
        error_set(reader->error, FAULT_INPUT,
                  "the JPEG is damaged or of a rare kind (%s); export it again", cause);
    longjmp(reader->on_failure, 1);
}

/*
 * libjpeg reports lost pixels as warnings. Treat all warnings as errors, except harmless ones. The
 * end of the file is harmless in a scan with Huffman codes: another warning follows if it lacks
 * any.
 */
static void on_message(j_common_ptr jpeg, int level)
{
    struct reader *reader = jpeg->client_data;
    int code = jpeg->err->msg_code;
    if (level < 0 && code == JWRN_JPEG_EOF) {
        bool is_first = !reader->reached_end;
        reader->reached_end = true;
        if (is_first && reader->jpeg.input_scan_number > 0 && !reader->jpeg.arith_code)
            return;
    }
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL && code != JWRN_BOGUS_PROGRESSION)
        on_error(jpeg);
}

/* Runs for each row of blocks while scans are read, and then for each output row. */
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
    return orientation_size(reader->orientation, (struct size){width, height});
}

static void find_orientation(struct reader *reader)
{
    for (jpeg_saved_marker_ptr marker = reader->jpeg.marker_list; marker; marker = marker->next)
        if (marker->marker == EXIF_MARKER &&
            exif_orientation((struct bytes){marker->data, marker->data_length},
                             &reader->orientation))
            return;
}

/*
 * An unfinished copy may be filled up with zeros, which would decode as pixels. Two are kept, since
 * the data itself may end with them.
 */
static size_t size_without_padding(struct bytes file)
{
    size_t size = file.size;
    while (size >= 3 && memcmp(file.data + size - 3, "\0\0\0", 3) == 0)
        size--;
    return size;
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
    jpeg_mem_src(jpeg, file.data, size_without_padding(file));
    jpeg_save_markers(jpeg, EXIF_MARKER, 0xffff);
    if (!reader->budget)
        jpeg_save_markers(jpeg, PROFILE_MARKER, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    find_orientation(reader);
    struct size size = upright_size(reader, jpeg->image_width, jpeg->image_height);
    return check_picture_size(size.width, size.height, reader->error);
}

static bool is_profile_piece(jpeg_saved_marker_ptr marker)
{
    return marker->marker == PROFILE_MARKER && marker->data_length > PIECE_HEADER_BYTES &&
           memcmp(marker->data, PROFILE_SIGNATURE, sizeof PROFILE_SIGNATURE) == 0;
}

/* Joins the pieces, which may be in any order. If one is missing there is no profile. */
static bool read_profile(const struct reader *reader, struct bytes *profile, struct budget *budget)
{
    struct bytes pieces[UINT8_MAX + 1] = {0};
    int count = 0;
    for (jpeg_saved_marker_ptr marker = reader->jpeg.marker_list; marker; marker = marker->next) {
        if (!is_profile_piece(marker))
            continue;
        pieces[marker->data[PIECE_HEADER_BYTES - 2]] = (struct bytes){
            marker->data + PIECE_HEADER_BYTES, marker->data_length - PIECE_HEADER_BYTES};
        count = marker->data[PIECE_HEADER_BYTES - 1];
    }
    size_t size = 0;
    for (int i = 1; i <= count; i++) {
        if (!pieces[i].data)
            return true;
        size += pieces[i].size;
    }
    if (size == 0)
        return true;
    uint8_t *to = budget_allocate(budget, size, profile, reader->error);
    for (int i = 1; to && i <= count; i++)
        to = mempcpy(to, pieces[i].data, pieces[i].size);
    return to != NULL;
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

/* Converts a sample to a colour or to inks. Adobe's CMYK files store inverted values. */
static color pixel_of(const struct jpeg_decompress_struct *jpeg, const JSAMPLE *sample)
{
    if (jpeg->out_color_space != JCS_CMYK)
        return COLOR_BLACK | sample[0] << 16 | sample[1] << 8 | sample[2];
    uint32_t inks = (uint32_t)sample[3] << 24 | sample[2] << 16 | sample[1] << 8 | sample[0];
    return jpeg->saw_Adobe_marker ? ~inks : inks;
}

static void store_row(const struct reader *reader, const JSAMPLE *samples, int row,
                      struct bitmap *bitmap)
{
    for (int column = 0; column < (int)reader->jpeg.output_width; column++) {
        *orientation_pixel(reader->orientation, bitmap, column, row) =
            pixel_of(&reader->jpeg, samples);
        samples += reader->jpeg.output_components;
    }
}

/* Whether the scans so far hold every bit of every component. */
static bool has_all_scans(const struct jpeg_decompress_struct *jpeg)
{
    for (int i = 0; i < jpeg->num_components; i++) {
        if (!jpeg->comp_info[i].quant_table) /* set by the component's first scan */
            return false;
        for (int k = 0; jpeg->progressive_mode && k < DCTSIZE2; k++)
            if (jpeg->coef_bits[i][k] != 0)
                return false;
    }
    return true;
}

/* Reads a file of several scans up to the last one, and nothing of what follows that. */
static void read_scans(struct reader *reader)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    int status;
    do {
        on_progress((j_common_ptr)jpeg);
        status = jpeg_consume_input(jpeg);
    } while (status != JPEG_REACHED_EOI && !(status == JPEG_SCAN_COMPLETED && has_all_scans(jpeg)));
    if (status == JPEG_REACHED_EOI && reader->reached_end)
        on_error((j_common_ptr)jpeg);
    jpeg_start_output(jpeg, jpeg->input_scan_number);
}

/* Nothing after the last pixel is read, so the file may lack its end marker. */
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

    jpeg->buffered_image = jpeg_has_multiple_scans(jpeg);
    jpeg_start_decompress(jpeg);
    if (jpeg->buffered_image)
        read_scans(reader);
    JSAMPARRAY rows =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->output_width * 4, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        jpeg_read_scanlines(jpeg, rows, 1);
        store_row(reader, rows[0], jpeg->output_scanline - 1, bitmap);
    }
    return true;
}

/* Rows are set upright as they are decoded, so the header has no orientation left to apply. */
static bool read_picture_header(struct bytes file, struct picture_header *header,
                                struct budget *budget, struct error *error)
{
    struct reader reader = {.error = error};
    bool done = read_header(&reader, file) && read_profile(&reader, &header->profile, budget);
    header->size = upright_size(&reader, reader.jpeg.image_width, reader.jpeg.image_height);
    if (reader.jpeg.num_components == 1)
        header->model = COLOR_MODEL_GREY;
    else if (reader.jpeg.num_components == 4)
        header->model = COLOR_MODEL_CMYK;
    jpeg_destroy_decompress(&reader.jpeg);
    return done;
}

static bool decode_reduced(struct bytes file, int reduction, struct bitmap *bitmap,
                           struct budget *budget, struct error *error)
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

static bool decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                   struct error *error)
{
    return decode_reduced(file, 1, bitmap, budget, error);
}

const struct codec jpeg_codec = {
    .read_header = read_picture_header, .decode = decode, .decode_reduced = decode_reduced};
