#include "decoder/converter.h"

#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

#include "decoder/channel.h"

#define FIXED_ONE (1 << 16)

void converter_init(struct converter *converter, const AVStream *stream,
                    const struct media_job *job)
{
    *converter = (struct converter){
        .matrix_tag = stream->codecpar->color_space,
        .range_tag = stream->codecpar->color_range,
        .orientation = orientation_of(stream),
        .layout = frame_layout_of(job->size, job->has_alpha),
        .scaled = allocated(av_frame_alloc()),
    };
    struct size stored = oriented_size(converter->orientation, job->size);
    converter->scaled->width = stored.width;
    converter->scaled->height = stored.height;
    converter->scaled->format = job->has_alpha ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
}

/* Without a tag, players take high definition for BT.709, and anything smaller for BT.601. */
static enum AVColorSpace matrix_of(enum AVColorSpace tag, struct size size)
{
    switch (tag) {
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
        return AVCOL_SPC_BT470BG;
    case AVCOL_SPC_BT2020_CL:
        return AVCOL_SPC_BT2020_NCL;
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_SMPTE240M:
        return tag;
    default:
        return size.width >= 1280 || size.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
    }
}

static struct source_format format_of(const struct converter *converter, const AVFrame *frame)
{
    struct size size = {frame->width, frame->height};
    bool is_rgb =
        av_pix_fmt_desc_get(frame->format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
    enum AVColorSpace matrix =
        frame->colorspace != AVCOL_SPC_UNSPECIFIED ? frame->colorspace : converter->matrix_tag;
    enum AVColorRange range =
        frame->color_range != AVCOL_RANGE_UNSPECIFIED ? frame->color_range : converter->range_tag;
    return (struct source_format){
        .size = size,
        .pixels = frame->format == AV_PIX_FMT_YUVJ420P ? AV_PIX_FMT_YUV420P : frame->format,
        .matrix = is_rgb ? AVCOL_SPC_BT470BG : matrix_of(matrix, size),
        .is_full_range = !is_rgb && range == AVCOL_RANGE_JPEG,
    };
}

static bool format_equal(struct source_format a, struct source_format b)
{
    return size_equal(a.size, b.size) && a.pixels == b.pixels && a.matrix == b.matrix &&
           a.is_full_range == b.is_full_range;
}

/* The range stays as it is, and so does a matrix that the player knows. */
static struct source_format target_format(const struct converter *converter,
                                          struct source_format source)
{
    return (struct source_format){
        .size = {converter->scaled->width, converter->scaled->height},
        .pixels = converter->scaled->format,
        .matrix = source.matrix == AVCOL_SPC_BT470BG ? source.matrix : AVCOL_SPC_BT709,
        .is_full_range = source.is_full_range,
    };
}

static struct SwsContext *create_scaler(struct source_format from, struct source_format to)
{
    struct SwsContext *scaler = allocated(sws_alloc_context());
    av_opt_set_int(scaler, "sws_flags", SWS_BICUBIC, 0);
    av_opt_set_int(scaler, "srcw", from.size.width, 0);
    av_opt_set_int(scaler, "srch", from.size.height, 0);
    av_opt_set_int(scaler, "src_format", from.pixels, 0);
    av_opt_set_int(scaler, "src_range", from.is_full_range, 0);
    av_opt_set_int(scaler, "dstw", to.size.width, 0);
    av_opt_set_int(scaler, "dsth", to.size.height, 0);
    av_opt_set_int(scaler, "dst_format", to.pixels, 0);
    av_opt_set_int(scaler, "dst_range", to.is_full_range, 0);
    if (sws_init_context(scaler, NULL, NULL) < 0)
        refuse_file("its frames of %dx%d in %s cannot be converted", from.size.width,
                    from.size.height, av_get_pix_fmt_name(from.pixels));
    sws_setColorspaceDetails(scaler, sws_getCoefficients(from.matrix), from.is_full_range,
                             sws_getCoefficients(to.matrix), to.is_full_range, 0, FIXED_ONE,
                             FIXED_ONE);
    return scaler;
}

static const AVFrame *scale(struct converter *converter, const AVFrame *frame,
                            struct source_format from, struct source_format to)
{
    AVFrame *scaled = converter->scaled;
    if (!scaled->data[0] && av_frame_get_buffer(scaled, 0) < 0)
        give_up("out of memory");
    if (!format_equal(from, converter->scaler_format)) {
        sws_freeContext(converter->scaler);
        converter->scaler = create_scaler(from, to);
        converter->scaler_format = from;
    }
    sws_scale(converter->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
              frame->height, scaled->data, scaled->linesize);
    return scaled;
}

void converter_write(struct converter *converter, const AVFrame *frame, uint8_t *slot,
                     struct span *span)
{
    struct source_format from = format_of(converter, frame), to = target_format(converter, from);
    if (!format_equal(from, to))
        frame = scale(converter, frame, from, to);
    const struct frame_layout *layout = &converter->layout;
    for (int plane = 0; plane < layout->plane_count; plane++)
        orient_plane(converter->orientation, frame->data[plane], frame->linesize[plane],
                     slot + layout->offsets[plane], layout->strides[plane], layout->sizes[plane]);
    span->is_bt709 = to.matrix == AVCOL_SPC_BT709;
    span->is_full_range = to.is_full_range;
}
