/*
 * What the player and `kmsprite-media` send each other, over a socket that keeps messages apart.
 *
 * The player sends a job. For a stream it then lends slots of the shared memory, and the decoder
 * gives each back filled with a span: one frame, or a run of samples. Positions are in flicks for
 * video and in samples for sound. The structs are the same in 32-bit and 64-bit programs.
 */
#pragma once

#include "base/media_info.h"
#include "base/video_frame.h"

/* The decoder's only argument. It changes whenever this file does. */
#define PROTOCOL_ARGUMENT "--protocol=1"

/* The decoder's descriptors. */
enum {
    MEDIA_FILE_FD = 3,
    MEDIA_SOCKET_FD,
    MEDIA_MEMORY_FD, /* only for a stream */
    MEDIA_FD_LIMIT,
};

#define VIDEO_SLOTS 6
#define SOUND_SLOTS 16
#define SLOT_SAMPLES 4096

enum job_kind {
    JOB_PROBE,
    JOB_VIDEO,
    JOB_SOUND,
};

struct media_job {
    flicks duration; /* of one pass */
    int32_t kind;
    int32_t slot_count;
    int32_t slot_bytes;
    struct size size; /* of every frame */
    uint8_t has_alpha;
    uint8_t avoids_hardware;
    uint8_t padding[2];
};

struct media_request {
    int64_t start;  /* the position of the last seek */
    int64_t wanted; /* the position that the player has reached since */
    uint32_t seeks; /* how many there have been */
    uint16_t slots; /* a bit for each slot that this request lends */
    uint16_t waits; /* the player has no use for a span that ends before `wanted` */
};

enum reply_kind {
    REPLY_PROGRESS, /* long work goes on */
    REPLY_INFO,
    REPLY_SPAN,
    REPLY_BAD_FILE, /* after either of these the process ends */
    REPLY_FAILURE,
};

struct span {
    int64_t position, until;
    int64_t skipped; /* how much of its end belongs to frames that were not decoded */
    uint32_t seeks;  /* as in the request that it answers */
    uint16_t slot;
    uint8_t is_bt709, is_full_range;
};

struct info_reply {
    flicks duration;
    struct size size;
    uint8_t has_video, has_sound, has_alpha;
};

struct media_reply {
    int64_t kind;
    union {
        char message[248];
        struct span span;
        struct info_reply info;
    };
};

/* Where the planes of a frame are in its slot. */
struct frame_layout {
    int plane_count;
    struct size sizes[VIDEO_PLANE_COUNT];
    int offsets[VIDEO_PLANE_COUNT], strides[VIDEO_PLANE_COUNT];
    int bytes;
};

static inline struct frame_layout frame_layout_of(struct size size, bool has_alpha)
{
    struct size half = {(size.width + 1) / 2, (size.height + 1) / 2};
    struct frame_layout layout = {
        .plane_count = has_alpha ? VIDEO_PLANE_COUNT : VIDEO_ALPHA,
        .sizes = {size, half, half, size},
        .bytes = VIDEO_ALIGNMENT,
    };
    for (int plane = 0; plane < layout.plane_count; plane++) {
        int blocks = (layout.sizes[plane].width + VIDEO_ALIGNMENT - 1) / VIDEO_ALIGNMENT;
        layout.offsets[plane] = layout.bytes;
        layout.strides[plane] = blocks * VIDEO_ALIGNMENT;
        layout.bytes += layout.strides[plane] * layout.sizes[plane].height + VIDEO_ALIGNMENT;
    }
    return layout;
}
