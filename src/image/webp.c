#include "image/webp.h"

#ifdef HAVE_WEBP

#include <stdlib.h>
#include <string.h>
#include <webp/demux.h>

#include "base/integer.h"

/* libwebp gets this much more of the data between two checks for cancellation. */
#define STEP_BYTES 16384
#define FORMAT_LOSSLESS 2 /* in WebPBitstreamFeatures */

struct webp {
    struct frame_decoder base;
    WebPDemuxer *demuxer;
    WebPIterator frame; /* the one last drawn; its frame_num is 0 before the first */
};

static bool fail_with_status(VP8StatusCode status, struct error *error)
{
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return fail_memory(error);
    if (status == VP8_STATUS_SUSPENDED || status == VP8_STATUS_NOT_ENOUGH_DATA)
        return fail_input(error, "the WebP is cut off; copy or export it again");
    return fail_input(error, "the WebP is damaged; export it again");
}

/* Returns NULL on failure. */
static WebPDemuxer *open_demuxer(struct bytes file, struct error *error)
{
    WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
    WebPDemuxer *demuxer = WebPDemuxPartial(&(WebPData){file.data, file.size}, &state);
    if (demuxer && state == WEBP_DEMUX_DONE)
        return demuxer;
    WebPDemuxDelete(demuxer);
    bool is_cut = state == WEBP_DEMUX_PARSING_HEADER || state == WEBP_DEMUX_PARSED_HEADER;
    (void)fail_with_status(is_cut ? VP8_STATUS_NOT_ENOUGH_DATA : VP8_STATUS_BITSTREAM_ERROR, error);
    return NULL;
}

static struct size canvas_size(const WebPDemuxer *demuxer)
{
    return (struct size){WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                         WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT)};
}

static bool is_animated(const WebPDemuxer *demuxer)
{
    return WebPDemuxGetI(demuxer, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG;
}

/* The result points into the file, and is empty if there is no such chunk. */
static struct bytes find_chunk(const WebPDemuxer *demuxer, const char *type)
{
    WebPChunkIterator iterator;
    if (!WebPDemuxGetChunk(demuxer, type, 1, &iterator))
        return (struct bytes){0};
    struct bytes data = {iterator.chunk.bytes, iterator.chunk.size};
    WebPDemuxReleaseChunkIterator(&iterator);
    return data;
}

static bool read_header(struct bytes file, struct picture_header *header, struct budget *budget,
                        struct error *error)
{
    WebPDemuxer *demuxer = open_demuxer(file, error);
    if (!demuxer)
        return false;
    header->size = canvas_size(demuxer);
    header->is_animated = is_animated(demuxer);
    exif_orientation(find_chunk(demuxer, "EXIF"), &header->orientation);
    struct bytes profile = find_chunk(demuxer, "ICCP");
    WebPDemuxDelete(demuxer);
    return budget_copy(budget, profile, &header->profile, error);
}

static bool run_decoder(WebPIDecoder *decoder, struct bytes data, uint64_t pixel_count,
                        struct budget *budget, struct error *error)
{
    VP8StatusCode status = VP8_STATUS_SUSPENDED;
    for (size_t given = 0; status == VP8_STATUS_SUSPENDED && given < data.size;) {
        size_t step = min64(STEP_BYTES, data.size - given);
        if (!budget_poll(budget, pixel_count * step / data.size, error))
            return false;
        given += step;
        status = WebPIUpdate(decoder, data.data, given);
    }
    return status == VP8_STATUS_OK || fail_with_status(status, error);
}

/* Decodes one frame's data into a bitmap of the frame's size. */
static bool decode_pixels(WebPData data, struct bitmap *bitmap, struct budget *budget,
                          struct error *error)
{
    WebPBitstreamFeatures features;
    VP8StatusCode status = WebPGetFeatures(data.bytes, data.size, &features);
    if (status != VP8_STATUS_OK)
        return fail_with_status(status, error);
    /* libwebp holds its own copy of lossless pixels. Alpha is a plane, which is coded as those. */
    uint64_t pixel_count = (uint64_t)bitmap->width * bitmap->height;
    uint64_t work_bytes = pixel_count * (features.format == FORMAT_LOSSLESS ? 4
                                         : features.has_alpha               ? 5
                                                                            : 0);
    if (!budget_reserve(budget, work_bytes, error))
        return false;
    WebPIDecoder *decoder =
        WebPINewRGB(MODE_BGRA, (uint8_t *)bitmap->pixels, bitmap_bytes(bitmap_size(bitmap)),
                    bitmap->width * sizeof(color));
    bool done = decoder ? run_decoder(decoder, (struct bytes){data.bytes, data.size}, pixel_count,
                                      budget, error)
                        : fail_memory(error);
    WebPIDelete(decoder);
    budget_release(budget, work_bytes);
    return done;
}

static bool draw_frame(struct frame_decoder *decoder, flicks *delay, struct error *error)
{
    struct webp *webp = (struct webp *)decoder;
    WebPIterator *frame = &webp->frame;
    if (!WebPDemuxGetFrame(webp->demuxer, frame->frame_num + 1, frame))
        return fail_with_status(VP8_STATUS_BITSTREAM_ERROR, error);
    *delay = frame->duration * FLICKS_PER_MS;
    /* libwebp searches its list of frames from the start. */
    if (!budget_poll(decoder->budget, frame->frame_num, error))
        return false;
    if (!is_animated(webp->demuxer))
        return decode_pixels(frame->fragment, &decoder->canvas, decoder->budget, error);

    struct rect rect = {frame->x_offset, frame->y_offset, frame->width, frame->height};
    bool clears = frame->dispose_method == WEBP_MUX_DISPOSE_BACKGROUND;
    struct bitmap patch;
    bool done =
        bitmap_init(&patch, rect.width, rect.height, decoder->budget, error) &&
        decode_pixels(frame->fragment, &patch, decoder->budget, error) &&
        frame_decoder_start_patch(decoder, rect, clears ? DISPOSAL_CLEAR : DISPOSAL_KEEP, error) &&
        frame_decoder_draw_patch(decoder, &patch, frame->blend_method == WEBP_MUX_BLEND, error);
    bitmap_finish(&patch, decoder->budget);
    return done;
}

static void finish(struct frame_decoder *decoder)
{
    struct webp *webp = (struct webp *)decoder;
    WebPDemuxReleaseIterator(&webp->frame);
    WebPDemuxDelete(webp->demuxer);
}

static struct frame_decoder *open_frames(struct bytes file, struct budget *budget,
                                         struct error *error)
{
    struct webp *webp = malloc(sizeof *webp);
    if (!webp) {
        (void)fail_memory(error);
        return NULL;
    }
    *webp = (struct webp){.base = {.draw_frame = draw_frame, .finish = finish, .budget = budget},
                          .demuxer = open_demuxer(file, error)};
    struct size size = canvas_size(webp->demuxer);
    if (!webp->demuxer ||
        !bitmap_init(&webp->base.canvas, size.width, size.height, budget, error)) {
        frame_decoder_destroy(&webp->base);
        return NULL;
    }
    webp->base.frame_count = max64(WebPDemuxGetI(webp->demuxer, WEBP_FF_FRAME_COUNT), 1);
    webp->base.play_count = WebPDemuxGetI(webp->demuxer, WEBP_FF_LOOP_COUNT);
    return &webp->base;
}

static bool decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                   struct error *error)
{
    return frame_decoder_take_first(open_frames(file, budget, error), bitmap, error);
}

const struct codec webp_codec = {
    .read_header = read_header, .decode = decode, .open_frames = open_frames};

#else

static bool refuse(struct bytes file, struct picture_header *header, struct budget *budget,
                   struct error *error)
{
    (void)file, (void)header, (void)budget;
    return fail_input(error, "this is WebP, and this kmsprite was built without libwebp; save it "
                             "as PNG, or build with WEBP=yes");
}

const struct codec webp_codec = {.read_header = refuse};

#endif
