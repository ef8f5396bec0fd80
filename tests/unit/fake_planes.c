#include "fake_planes.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <xf86drm.h>

#include "base/array.h"
#include "base/monotonic.h"
#include "unit.h"

/* The stand-ins ignore most of what they are given. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)

#define MAX_BUFFERS 64
#define MAX_SCREEN_WIDTH 7680
#define OPAQUE 0xffff

/* The limits of vc4_kms.c, a second. */
#define PI_3_MAX_BYTES (INT64_C(3) << 29)
#define PI_3_MAX_CYCLES 240000000

/* A dumb buffer, whose handle is its index plus one, and the one framebuffer that is made of it. */
struct buffer {
    size_t bytes; /* 0 if there is none */
    uint32_t fourcc;
    uint32_t offsets[3], pitches[3]; /* of the pixels, or of Y, U and V */
    struct size size;
    const uint8_t *pixels;
};

static struct {
    struct buffer buffers[MAX_BUFFERS];
    size_t used_bytes;
    struct fake_state committed, shown;
} card;

void fake_planes_reset(void)
{
    memset(&card, 0, sizeof card);
    for (int i = 0; i < PLANE_COUNT; i++)
        card.committed.planes[i][PROPERTY_ALPHA] = OPAQUE;
}

void fake_drm_use_vc4(enum fake_board board)
{
    fake.overlay_count = 16;
    fake.buffer_limit = MAX_BUFFERS;
    fake.memory_limit_bytes = 64 << 20;
    fake.checks_load = board == FAKE_PI_3;
    fake.max_side = board == FAKE_PI_3 ? 2048 : 7680;
}

struct fake_state *fake_planes_committed(void)
{
    return &card.committed;
}

/* Buffers. */

/* Returns NULL for the console's framebuffer, and for 0. */
static struct buffer *buffer_of(uint64_t framebuffer)
{
    return framebuffer < FAKE_FIRST_FRAMEBUFFER
               ? NULL
               : &card.buffers[framebuffer - FAKE_FIRST_FRAMEBUFFER];
}

static int create_buffer(struct drm_mode_create_dumb *create)
{
    create->pitch = create->width * create->bpp / 8 + 64;
    create->size = (uint64_t)create->pitch * create->height;
    if (create->width == 0 || create->height == 0)
        return EINVAL;
    if (fake.buffers >= fake.buffer_limit ||
        (fake.memory_limit_bytes && card.used_bytes + create->size > fake.memory_limit_bytes))
        return ENOMEM;
    create->handle = 1;
    while (card.buffers[create->handle - 1].bytes)
        create->handle++;
    card.buffers[create->handle - 1] = (struct buffer){.bytes = create->size};
    card.used_bytes += create->size;
    fake.buffers++;
    fake.buffers_created++;
    return 0;
}

int drmIoctl(int fd, unsigned long request, void *argument)
{
    errno = 0;
    if (request == DRM_IOCTL_MODE_CREATE_DUMB) {
        errno = create_buffer(argument);
    } else if (request == DRM_IOCTL_MODE_MAP_DUMB) {
        struct drm_mode_map_dumb *map = argument;
        map->offset = map->handle - 1;
    } else if (request == DRM_IOCTL_MODE_DESTROY_DUMB) {
        struct buffer *buffer =
            &card.buffers[((struct drm_mode_destroy_dumb *)argument)->handle - 1];
        card.used_bytes -= buffer->bytes;
        *buffer = (struct buffer){0};
        fake.buffers--;
    }
    return errno ? -1 : 0;
}

void *fake_planes_map(uint64_t offset, size_t bytes)
{
    void *pixels = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    card.buffers[offset].pixels = pixels;
    return pixels;
}

/* How many parts of a buffer a format has: 1 unless it is YUV. */
static int part_count(uint32_t fourcc)
{
    if (fourcc == DRM_FORMAT_YUV420)
        return 3;
    return fourcc == DRM_FORMAT_NV12 ? 2 : 1;
}

static int sample_bytes(uint32_t fourcc, int part)
{
    if (part_count(fourcc) > 1)
        return fourcc == DRM_FORMAT_NV12 && part == 1 ? 2 : 1;
    return fourcc == DRM_FORMAT_RGB565 ? 2 : 4;
}

static bool is_yuv(const uint64_t *plane)
{
    const struct buffer *buffer = buffer_of(plane[PROPERTY_FRAMEBUFFER]);
    return buffer && part_count(buffer->fourcc) > 1;
}

int drmModeAddFB2(int fd, uint32_t width, uint32_t height, uint32_t format,
                  const uint32_t handles[4], const uint32_t pitches[4], const uint32_t offsets[4],
                  uint32_t *id, uint32_t flags)
{
    if (max64(width, height) > fake.max_side) {
        errno = EINVAL;
        return -EINVAL;
    }
    *id = FAKE_FIRST_FRAMEBUFFER + handles[0] - 1;
    for (int i = 0; i < part_count(format); i++) {
        const uint32_t step = i ? 2 : 1, rows = (height + step - 1) / step;
        assert_int_equal(handles[i], handles[0]);
        assert_true(pitches[i] >= (width + step - 1) / step * sample_bytes(format, i));
        assert_true(offsets[i] + (size_t)rows * pitches[i] <= buffer_of(*id)->bytes);
        buffer_of(*id)->offsets[i] = offsets[i];
        buffer_of(*id)->pitches[i] = pitches[i];
    }
    buffer_of(*id)->size = (struct size){width, height};
    buffer_of(*id)->fourcc = fake.fourcc = format;
    fake.framebuffers++;
    return 0;
}

static void remove_from(struct fake_state *state, uint32_t framebuffer)
{
    for (int i = 0; i < PLANE_COUNT; i++) {
        uint64_t *plane = state->planes[i];
        if (plane[PROPERTY_FRAMEBUFFER] == framebuffer) {
            plane[PROPERTY_FRAMEBUFFER] = plane[PROPERTY_CRTC] = 0;
            fake.removed_while_on_screen = true;
        }
    }
}

int drmModeRmFB(int fd, uint32_t id)
{
    remove_from(&card.committed, id);
    remove_from(&card.shown, id);
    fake.framebuffers--;
    return 0;
}

/* Planes. */

bool fake_planes_has_property(enum fake_property property)
{
    if (property == PROPERTY_ALPHA || property == PROPERTY_BLEND)
        return !fake.no_alpha;
    if (property == PROPERTY_ZPOS)
        return fake.has_zpos;
    if (property == PROPERTY_ROTATION)
        return !fake.no_rotation;
    if (property == PROPERTY_ENCODING || property == PROPERTY_RANGE)
        return !fake.no_color_properties;
    return property != PROPERTY_DAMAGE || !fake.no_damage_clips;
}

uint64_t fake_planes_value(uint32_t plane, enum fake_property property)
{
    const bool is_overlay = plane >= FAKE_FIRST_OVERLAY;
    if (property == PROPERTY_TYPE && plane == CURSOR_PLANE)
        return DRM_PLANE_TYPE_CURSOR;
    if (property == PROPERTY_TYPE)
        return is_overlay ? DRM_PLANE_TYPE_OVERLAY : DRM_PLANE_TYPE_PRIMARY;
    if (property == PROPERTY_ZPOS)
        return is_overlay ? fake.overlay_zpos[plane - FAKE_FIRST_OVERLAY] : fake.primary_zpos;
    return card.committed.planes[plane - CURSOR_PLANE][property];
}

static void set_plane(struct fake_state *state, uint32_t id, uint32_t crtc, uint32_t framebuffer)
{
    uint64_t *plane = state->planes[id - CURSOR_PLANE];
    const struct size screen = state->screens[crtc - FAKE_FIRST_CRTC];
    const uint64_t whole[4] = {0, 0, screen.width, screen.height};
    plane[PROPERTY_FRAMEBUFFER] = framebuffer;
    plane[PROPERTY_CRTC] = framebuffer ? crtc : 0;
    for (int i = 0; i < 4; i++) {
        plane[PROPERTY_SOURCE_X + i] = whole[i] << 16;
        plane[PROPERTY_X + i] = whole[i];
    }
}

void fake_planes_set_primary(struct fake_state *state, uint32_t crtc, uint32_t framebuffer)
{
    set_plane(state, FAKE_FIRST_PRIMARY + crtc - FAKE_FIRST_CRTC, crtc, framebuffer);
}

void fake_drm_leave_overlay_on(int overlay, int crtc_index)
{
    card.committed.screens[crtc_index] = (struct size){1, 1};
    set_plane(&card.committed, FAKE_FIRST_OVERLAY + overlay, FAKE_FIRST_CRTC + crtc_index,
              FAKE_CONSOLE_FRAMEBUFFER);
}

bool fake_drm_planes_are_reset(void)
{
    for (int i = 0; i < PLANE_COUNT; i++) {
        const uint64_t *plane = card.committed.planes[i];
        if (plane[PROPERTY_ALPHA] != OPAQUE || plane[PROPERTY_ROTATION] == DRM_MODE_ROTATE_180 ||
            plane[PROPERTY_ENCODING] != ENCODING_BT709 || plane[PROPERTY_RANGE] != RANGE_LIMITED)
            return false;
    }
    return !fake_planes_are_used(&card.committed);
}

static struct rect rect_at(const uint64_t *values, int shift)
{
    return (struct rect){values[0] >> shift, values[1] >> shift, values[2] >> shift,
                         values[3] >> shift};
}

static struct rect source_of(const uint64_t *plane)
{
    return rect_at(&plane[PROPERTY_SOURCE_X], 16);
}

static struct rect destination_of(const uint64_t *plane)
{
    return rect_at(&plane[PROPERTY_X], 0);
}

static bool scales(const uint64_t *plane)
{
    return !size_equal(rect_size(source_of(plane)), rect_size(destination_of(plane)));
}

bool fake_planes_are_used(const struct fake_state *state)
{
    for (int i = 0; i < PLANE_COUNT; i++) {
        const uint64_t *plane = state->planes[i];
        if (plane[PROPERTY_FRAMEBUFFER] &&
            (CURSOR_PLANE + i >= FAKE_FIRST_OVERLAY || scales(plane)))
            return true;
    }
    return false;
}

static int check_plane(const uint64_t *plane, const uint64_t *before)
{
    const uint64_t crtc = plane[PROPERTY_CRTC];
    if (!crtc != !plane[PROPERTY_FRAMEBUFFER] ||
        (crtc && before[PROPERTY_CRTC] && crtc != before[PROPERTY_CRTC]))
        return EINVAL;
    const struct buffer *buffer = buffer_of(plane[PROPERTY_FRAMEBUFFER]);
    if (!buffer)
        return 0;
    const struct rect source = source_of(plane);
    if (!buffer->fourcc || rect_is_empty(source) || rect_is_empty(destination_of(plane)))
        return EINVAL;
    if (source.x + source.width > buffer->size.width ||
        source.y + source.height > buffer->size.height)
        return ENOSPC;
    if (fake.no_odd_yuv && is_yuv(plane) &&
        (source.x | source.y | source.width | source.height) & 1)
        return EINVAL;
    return fake.no_scaling && scales(plane) ? ERANGE : 0;
}

/* A plane that shrinks reads several rows in the time of one. The compositor makes four pixels in a
 * cycle, or two if it scales. YUV always counts as scaled, and once for each of its parts. */
static bool is_overloaded(const struct fake_state *state)
{
    int64_t bytes = 0, cycles = 0;
    for (int i = 0; i < PLANE_COUNT; i++) {
        const uint64_t *plane = state->planes[i];
        const struct buffer *buffer = buffer_of(plane[PROPERTY_FRAMEBUFFER]);
        if (!buffer)
            continue;
        const struct rect from = source_of(plane), to = destination_of(plane);
        for (int part = 0; part < part_count(buffer->fourcc); part++) {
            const int64_t width = from.width / (part ? 2 : 1), rows = from.height / (part ? 2 : 1);
            const int64_t rows_at_once = (rows + to.height - 1) / to.height;
            bytes += rows_at_once * width * rows * sample_bytes(buffer->fourcc, part);
            cycles += (int64_t)to.width * to.height / (scales(plane) || is_yuv(plane) ? 2 : 4);
        }
    }
    const int64_t hertz = (NS_PER_SECOND + fake.period_ns / 2) / fake.period_ns;
    return bytes * hertz > PI_3_MAX_BYTES || cycles * hertz > PI_3_MAX_CYCLES;
}

static int count_planes_on(const struct fake_state *state)
{
    int count = 0;
    for (int i = 0; i < PLANE_COUNT; i++)
        count += state->planes[i][PROPERTY_CRTC] == fake.crtc;
    return count;
}

int fake_planes_check(const struct fake_state *state)
{
    for (int i = 0; i < PLANE_COUNT; i++) {
        const int code = check_plane(state->planes[i], card.committed.planes[i]);
        if (code)
            return code;
    }
    if (fake.max_planes && count_planes_on(state) > fake.max_planes)
        return EINVAL;
    return fake.checks_load && is_overloaded(state) ? ENOSPC : 0;
}

/* The screen. */

void fake_planes_show(void)
{
    const int index = (int)fake.crtc - FAKE_FIRST_CRTC;
    card.shown.screens[index] = card.committed.screens[index];
    for (int i = 0; i < PLANE_COUNT; i++) {
        if (card.shown.planes[i][PROPERTY_CRTC] == fake.crtc ||
            card.committed.planes[i][PROPERTY_CRTC] == fake.crtc)
            memcpy(card.shown.planes[i], card.committed.planes[i], sizeof card.shown.planes[i]);
    }
    fake.planes_on = count_planes_on(&card.shown);
    fake.yuv_planes_on = 0;
    for (int i = 0; i < PLANE_COUNT; i++)
        fake.yuv_planes_on += is_yuv(card.shown.planes[i]);
    if (fake.on_shown && fake.on_screen >= FAKE_FIRST_FRAMEBUFFER)
        fake.on_shown();
}

static const uint8_t *row_of(const struct buffer *buffer, int part, int y)
{
    return buffer->pixels + buffer->offsets[part] + (size_t)y * buffer->pitches[part];
}

static uint32_t read_argb(const struct buffer *buffer, int x, int y)
{
    const void *row = row_of(buffer, 0, y);
    if (buffer->fourcc != DRM_FORMAT_RGB565)
        return ((const uint32_t *)row)[x] |
               (buffer->fourcc == DRM_FORMAT_ARGB8888 ? 0 : 0xff000000);
    const uint32_t pixel = ((const uint16_t *)row)[x];
    const uint32_t red = pixel >> 11, green = pixel >> 5 & 63, blue = pixel & 31;
    return 0xff000000 | (red << 3 | red >> 2) << 16 | (green << 2 | green >> 4) << 8 |
           (blue << 3 | blue >> 2);
}

/* By the formulas of BT.601 and BT.709. */
static uint32_t yuv_to_argb(int y, int u, int v, const uint64_t *plane)
{
    const bool is_601 = plane[PROPERTY_ENCODING] == ENCODING_BT601;
    const bool is_full = plane[PROPERTY_RANGE] == RANGE_FULL;
    const double red_share = is_601 ? 0.299 : 0.2126, blue_share = is_601 ? 0.114 : 0.0722;
    const double luma = is_full ? y : (y - 16) * 255.0 / 219, gain = is_full ? 2 : 2 * 255.0 / 224;
    const double red = luma + gain * (1 - red_share) * (v - 128);
    const double blue = luma + gain * (1 - blue_share) * (u - 128);
    const double green =
        (luma - red_share * red - blue_share * blue) / (1 - red_share - blue_share);
    const double channels[] = {red, green, blue};
    uint32_t result = 0xff;
    for (size_t i = 0; i < COUNT_OF(channels); i++)
        result = result << 8 | (uint32_t)clamp64((int64_t)(channels[i] + 0.5), 0, 255);
    return result;
}

/* The one of `from` pixels that is nearest to the middle of pixel `at` of `to`. */
static int nearest(int from, int to, int at)
{
    return from == to ? at : (2 * at + 1) * from / (2 * to);
}

/* Reads `count` pixels of a row, from `start` on, which counts from the corner of the destination.
 * As on vc4, U and V are scaled by themselves, from a rectangle that is halved and rounded down. */
static void sample_row(const uint64_t *plane, struct point start, int count, uint32_t *row)
{
    const struct buffer buffer = *buffer_of(plane[PROPERTY_FRAMEBUFFER]);
    const struct rect from = source_of(plane), to = destination_of(plane);
    const bool turned = plane[PROPERTY_ROTATION] == DRM_MODE_ROTATE_180, yuv = is_yuv(plane);
    const int at_y = turned ? to.height - 1 - start.y : start.y;
    const int y = from.y + nearest(from.height, to.height, at_y);
    const int chroma_y = from.y / 2 + nearest(from.height / 2, to.height, at_y);
    for (int i = 0; i < count; i++) {
        const int at_x = turned ? to.width - 1 - (start.x + i) : start.x + i;
        const int x = from.x + nearest(from.width, to.width, at_x);
        if (!yuv) {
            row[i] = read_argb(&buffer, x, y);
            continue;
        }
        const int chroma_x = from.x / 2 + nearest(from.width / 2, to.width, at_x);
        const uint8_t *u =
            row_of(&buffer, 1, chroma_y) + (ptrdiff_t)chroma_x * sample_bytes(buffer.fourcc, 1);
        const uint8_t *v =
            buffer.fourcc == DRM_FORMAT_NV12 ? u + 1 : row_of(&buffer, 2, chroma_y) + chroma_x;
        row[i] = yuv_to_argb(row_of(&buffer, 0, y)[x], *u, *v, plane);
    }
}

/* By the formulas in the kernel's drm_blend.c. */
static uint32_t blend(uint32_t over, uint32_t under, const uint64_t *plane)
{
    if (over == 0)
        return under;
    if (over >> 24 == 255 && plane[PROPERTY_ALPHA] == OPAQUE)
        return over;
    const double alpha = (double)plane[PROPERTY_ALPHA] / OPAQUE, cover = alpha * (over >> 24) / 255;
    const bool premultiplied = fake.no_alpha || plane[PROPERTY_BLEND] == BLEND_PREMULTIPLIED;
    uint32_t result = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8) {
        const double value = (premultiplied ? alpha : cover) * (over >> shift & 255) +
                             (1 - cover) * (under >> shift & 255);
        result |= (uint32_t)min64((int64_t)(value + 0.5), 255) << shift;
    }
    return result;
}

static void compose_plane(uint32_t *pixels, struct size screen, const uint64_t *plane)
{
    const struct rect to = destination_of(plane);
    const struct rect seen = rect_intersect(to, rect_of_size(screen));
    if (!buffer_of(plane[PROPERTY_FRAMEBUFFER]) || rect_is_empty(seen))
        return;
    uint32_t over[MAX_SCREEN_WIDTH];
    assert_true(seen.width <= MAX_SCREEN_WIDTH);
    for (int y = seen.y; y < seen.y + seen.height; y++) {
        uint32_t *under = &pixels[y * screen.width + seen.x];
        sample_row(plane, (struct point){seen.x - to.x, y - to.y}, seen.width, over);
        for (int x = 0; x < seen.width; x++)
            under[x] = blend(over[x], under[x], plane);
    }
}

void fake_drm_compose_head(int crtc_index, uint32_t *pixels)
{
    const struct size screen = card.shown.screens[crtc_index];
    for (int i = 0; i < screen.width * screen.height; i++)
        pixels[i] = 0xff000000;
    for (uint64_t zpos = 0; zpos <= FAKE_MAX_OVERLAYS; zpos++) {
        for (int i = 0; i < PLANE_COUNT; i++) {
            if (card.shown.planes[i][PROPERTY_CRTC] == (uint64_t)FAKE_FIRST_CRTC + crtc_index &&
                zpos == (fake.has_zpos ? fake_planes_value(CURSOR_PLANE + i, PROPERTY_ZPOS) : 0))
                compose_plane(pixels, screen, card.shown.planes[i]);
        }
    }
}

void fake_drm_compose(uint32_t *pixels)
{
    fake_drm_compose_head((int)fake.crtc - FAKE_FIRST_CRTC, pixels);
}

// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)
