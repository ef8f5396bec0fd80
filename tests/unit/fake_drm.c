#include "fake_drm.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <xf86drm.h>

#include "base/array.h"
#include "base/monotonic.h"
#include "display/background_call.h"
#include "display/hotplug.h"
#include "fake_planes.h"
#include "unit.h"

/* The stand-ins ignore most of what they are given. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)

enum {
    FIRST_CONNECTOR = 100,
    FIRST_ENCODER = 200,
    BLOB = 900,
};

/* Indexed by enum fake_property. */
static const char *const property_names[PROPERTY_END] = {
    NULL,
    "type",
    "panel orientation",
    "top margin",
    "link-status",
    "CRTC_ID",
    "MODE_ID",
    "ACTIVE",
    "FB_ID",
    "SRC_X",
    "SRC_Y",
    "SRC_W",
    "SRC_H",
    "CRTC_X",
    "CRTC_Y",
    "CRTC_W",
    "CRTC_H",
    "EDID",
    "FB_DAMAGE_CLIPS",
    "alpha",
    "pixel blend mode",
    "zpos",
    "rotation",
    "COLOR_ENCODING",
    "COLOR_RANGE",
};

/* The atomic request that is being filled. */
struct request {
    struct fake_state state;
    uint32_t crtc;                 /* that it concerns */
    uint64_t values[PROPERTY_END]; /* of the CRTC and the connector */
    int count;
};

struct crtc {
    bool changed; /* until then it shows the console if its connector does */
    uint32_t framebuffer;
    bool flipping;
    int64_t flip_ns;
    uint32_t flip_framebuffer;
    void *user_data;
};

struct fake_drm fake;

static struct {
    const struct fake_card *cards[1024]; /* by descriptor */
    struct request request;
    struct drm_mode_rect blob[MAX_DAMAGE_RECTS];
    size_t blob_bytes;
    struct crtc crtcs[CRTC_COUNT];
    struct {
        int timer_fd;
        int64_t at_ns;
    } alarms[16];
    size_t alarm_count;
    int uevents; /* so far */
    int64_t background_end_ns;
} kernel;

void fake_drm_reset(void)
{
    static const drmModeModeInfo mode = {
        .clock = 250, .hdisplay = 64, .htotal = 100, .vdisplay = 48, .vtotal = 50};
    memset(&kernel, 0, sizeof kernel);
    fake_planes_reset();
    fake = (struct fake_drm){
        .cards = {{.connectors = {{DRM_MODE_CONNECTOR_HDMIA, 1, DRM_MODE_CONNECTED, &mode, 1, true,
                                   0, 0}}}},
        .card_count = 1,
        .crtc_count = CRTC_COUNT,
        .buffer_limit = 8,
        .max_side = MAX_SIDE,
        .period_ns = 20 * NS_PER_MS,
        .now_ns = 100 * NS_PER_SECOND,
        .crtc = FAKE_FIRST_CRTC,
        .on_screen = FAKE_CONSOLE_FRAMEBUFFER,
    };
}

void fake_drm_add_head(void)
{
    static const drmModeModeInfo mode = {
        .clock = 400, .hdisplay = 80, .htotal = 100, .vdisplay = 60, .vtotal = 100};
    fake.cards[0].connectors[1] = (struct fake_connector){
        DRM_MODE_CONNECTOR_HDMIA, 2, DRM_MODE_CONNECTED, &mode, 1, true, 0, 0};
    fake.heads[1].period_ns = 25 * NS_PER_MS;
    fake.buffer_limit = (int)max64(fake.buffer_limit, 16);
}

static struct crtc *crtc_of(uint32_t id)
{
    return &kernel.crtcs[id - FAKE_FIRST_CRTC];
}

static struct fake_head *head_of(uint32_t crtc)
{
    return &fake.heads[crtc - FAKE_FIRST_CRTC];
}

static uint32_t framebuffer_on(const struct fake_card *card, int crtc_index)
{
    if (kernel.crtcs[crtc_index].changed)
        return kernel.crtcs[crtc_index].framebuffer;
    if (fake.clones_console && crtc_index > 0)
        return 0;
    return card->connectors[crtc_index].shows_console ? FAKE_CONSOLE_FRAMEBUFFER : 0;
}

uint32_t fake_drm_framebuffer_on(int crtc_index)
{
    return framebuffer_on(&fake.cards[0], crtc_index);
}

bool fake_drm_sleep(void)
{
    if (fake.uevent)
        return true;
    int64_t wake_ns = ALARM_NEVER;
    for (size_t i = 0; i < kernel.alarm_count; i++) {
        const bool exists =
            timerfd_gettime(kernel.alarms[i].timer_fd, &(struct itimerspec){0}) == 0;
        if (exists)
            wake_ns = min64(wake_ns, kernel.alarms[i].at_ns);
    }
    for (int i = 0; i < CRTC_COUNT; i++) {
        if (kernel.crtcs[i].flipping)
            wake_ns = min64(wake_ns, kernel.crtcs[i].flip_ns);
    }
    if (wake_ns != ALARM_NEVER)
        fake.now_ns = max64(fake.now_ns, wake_ns);
    return wake_ns != ALARM_NEVER;
}

/* A blocking commit holds the card's locks, so other calls wait until it has ended. */
static void wait_for_locks(void)
{
    fake.now_ns = max64(fake.now_ns, kernel.background_end_ns);
}

static int fail_with(int code)
{
    errno = code;
    return -code;
}

/* libdrm's allocations bypass allocations.c, which counts only the program's own. */
void *library_malloc(size_t bytes) __asm__("__real_malloc");

static void *copy_of(const void *value, size_t bytes)
{
    void *copy = library_malloc(bytes);
    assert_non_null(copy);
    return memcpy(copy, value, bytes);
}

#define NEW(type, ...) copy_of(&(type){__VA_ARGS__}, sizeof(type))
#define DEFINE_FREE(name, pointer_type)                                                            \
    void name(pointer_type pointer)                                                                \
    {                                                                                              \
        free(pointer);                                                                             \
    }

DEFINE_FREE(drmFreeVersion, drmVersionPtr)
DEFINE_FREE(drmModeFreeResources, drmModeResPtr)
DEFINE_FREE(drmModeFreeConnector, drmModeConnectorPtr)
DEFINE_FREE(drmModeFreeEncoder, drmModeEncoderPtr)
DEFINE_FREE(drmModeFreeCrtc, drmModeCrtcPtr)
DEFINE_FREE(drmModeFreePlaneResources, drmModePlaneResPtr)
DEFINE_FREE(drmModeFreePlane, drmModePlanePtr)
DEFINE_FREE(drmModeFreeObjectProperties, drmModeObjectPropertiesPtr)
DEFINE_FREE(drmModeFreeProperty, drmModePropertyPtr)

/* The program's system call wrappers, which the linker redirects here. */

int64_t fake_now(void) __asm__("__wrap_monotonic_ns");
void fake_alarm_set(struct alarm *alarm, int64_t at_ns) __asm__("__wrap_alarm_set");
bool fake_node_list(glob_t *paths) __asm__("__wrap_node_list");
int fake_node_open(const char *path) __asm__("__wrap_node_open");
void *fake_node_map(int fd, uint64_t offset, size_t bytes) __asm__("__wrap_node_map");
bool fake_node_is_at(int fd, const char *path) __asm__("__wrap_node_is_at");
void fake_hotplug_init(struct hotplug *hotplug, struct alarm *alarm,
                       const struct log *log) __asm__("__wrap_hotplug_init");
bool fake_hotplug_read(struct hotplug *hotplug) __asm__("__wrap_hotplug_read");
void fake_call_start(struct background_call *call, int (*function)(void *context),
                     void *context) __asm__("__wrap_background_call_start");
bool fake_call_join(struct background_call *call, bool wait) __asm__("__wrap_background_call_join");

/* Runs the function at once, and then sets the clock back to when it began. */
void fake_call_start(struct background_call *call, int (*function)(void *context), void *context)
{
    const int64_t start_ns = fake.now_ns;
    call->result = function(context);
    kernel.background_end_ns = fake.now_ns;
    fake.now_ns = start_ns;
}

bool fake_call_join(struct background_call *call, bool wait)
{
    if (wait)
        wait_for_locks();
    return fake.now_ns >= kernel.background_end_ns;
}

bool fake_node_is_at(int fd, const char *path)
{
    return !kernel.cards[fd]->gone;
}

void fake_hotplug_init(struct hotplug *hotplug, struct alarm *alarm, const struct log *log)
{
    *hotplug = (struct hotplug){.uevent_fd = -1, .inotify_fd = -1, .dev_watch = kernel.uevents};
}

/* Every listener gets each event. Here `dev_watch` counts those that it has read. */
bool fake_hotplug_read(struct hotplug *hotplug)
{
    kernel.uevents += fake.uevent;
    fake.uevent = false;
    const bool changed = hotplug->dev_watch != kernel.uevents;
    hotplug->dev_watch = kernel.uevents;
    return changed;
}

int64_t fake_now(void)
{
    return fake.now_ns;
}

void fake_alarm_set(struct alarm *alarm, int64_t at_ns)
{
    size_t i = 0;
    while (i < kernel.alarm_count && kernel.alarms[i].timer_fd != alarm->timer_fd)
        i++;
    assert_true(i < COUNT_OF(kernel.alarms));
    kernel.alarm_count += i == kernel.alarm_count;
    kernel.alarms[i].timer_fd = alarm->timer_fd;
    kernel.alarms[i].at_ns = at_ns;
}

bool fake_node_list(glob_t *paths)
{
    *paths = (glob_t){0};
    for (int i = 0; i < fake.card_count; i++) {
        char path[32];
        snprintf(path, sizeof path, "/fake/card%d", i);
        if (!fake.cards[i].gone &&
            glob(path, GLOB_NOCHECK | (paths->gl_pathc ? GLOB_APPEND : 0), NULL, paths) != 0)
            return false;
    }
    return true;
}

int fake_node_open(const char *path)
{
    int index = path[strlen(path) - 1] - '0';
    errno =
        index < fake.card_count && !fake.cards[index].gone ? fake.cards[index].open_errno : ENOENT;
    if (errno)
        return -1;
    int fd = eventfd(0, EFD_CLOEXEC);
    assert_in_range(fd, 0, COUNT_OF(kernel.cards) - 1);
    kernel.cards[fd] = &fake.cards[index];
    fake.opens++;
    return fd;
}

void *fake_node_map(int fd, uint64_t offset, size_t bytes)
{
    return fake_planes_map(offset, bytes);
}

/* Card resources. */

int drmIsKMS(int fd)
{
    return !kernel.cards[fd]->render_only;
}

int drmIsMaster(int fd)
{
    return !kernel.cards[fd]->held;
}

int drmGetCap(int fd, uint64_t capability, uint64_t *value)
{
    *value = 1;
    return 0;
}

int drmSetClientCap(int fd, uint64_t capability, uint64_t value)
{
    return fake.no_atomic ? fail_with(EOPNOTSUPP) : 0;
}

drmVersionPtr drmGetVersion(int fd)
{
    return NEW(drmVersion, .name = "fake");
}

drmModeResPtr drmModeGetResources(int fd)
{
    static uint32_t connectors[] = {FIRST_CONNECTOR, FIRST_CONNECTOR + 1, FIRST_CONNECTOR + 2};
    static uint32_t crtcs[] = {FAKE_FIRST_CRTC, FAKE_FIRST_CRTC + 1, FAKE_FIRST_CRTC + 2};
    size_t count = 0;
    while (count < COUNT_OF(connectors) && kernel.cards[fd]->connectors[count].number)
        count++;
    return NEW(drmModeRes, .count_connectors = count, .connectors = connectors,
               .count_crtcs = fake.crtc_count, .crtcs = crtcs, .max_width = fake.max_side,
               .max_height = fake.max_side);
}

drmModeConnectorPtr drmModeGetConnectorCurrent(int fd, uint32_t id)
{
    wait_for_locks();
    const struct fake_connector *connector = &kernel.cards[fd]->connectors[id - FIRST_CONNECTOR];
    return NEW(drmModeConnector, .connector_id = id, .connector_type = connector->type,
               .connector_type_id = connector->number, .connection = connector->connection,
               .encoder_id = connector->shows_console ? id - FIRST_CONNECTOR + FIRST_ENCODER : 0,
               .count_modes = connector->mode_count, .modes = (drmModeModeInfo *)connector->modes);
}

drmModeConnectorPtr drmModeGetConnector(int fd, uint32_t id)
{
    return drmModeGetConnectorCurrent(fd, id);
}

uint32_t drmModeConnectorGetPossibleCrtcs(int fd, const drmModeConnector *connector)
{
    return (1 << CRTC_COUNT) - 1;
}

drmModeEncoderPtr drmModeGetEncoder(int fd, uint32_t id)
{
    return NEW(drmModeEncoder,
               .crtc_id = FAKE_FIRST_CRTC + (fake.clones_console ? 0 : id - FIRST_ENCODER));
}

drmModeCrtcPtr drmModeGetCrtc(int fd, uint32_t id)
{
    const uint32_t framebuffer = framebuffer_on(kernel.cards[fd], id - FAKE_FIRST_CRTC);
    const struct fake_connector *connector = &kernel.cards[fd]->connectors[id - FAKE_FIRST_CRTC];
    return NEW(drmModeCrtc, .crtc_id = id, .mode_valid = framebuffer != 0, .buffer_id = framebuffer,
               .mode = connector->mode_count > 0 ? connector->modes[0] : (drmModeModeInfo){0});
}

drmModePlaneResPtr drmModeGetPlaneResources(int fd)
{
    static uint32_t planes[PLANE_COUNT];
    for (int i = 0; i < PLANE_COUNT; i++)
        planes[i] = CURSOR_PLANE + i;
    return NEW(drmModePlaneRes, .count_planes = 1 + CRTC_COUNT + fake.overlay_count,
               .planes = planes);
}

drmModePlanePtr drmModeGetPlane(int fd, uint32_t id)
{
    static uint32_t formats[6];
    uint32_t count = 0;
    formats[count++] = DRM_FORMAT_C8;
    formats[count++] = DRM_FORMAT_ARGB8888;
    if (!fake.no_rgb565)
        formats[count++] = DRM_FORMAT_RGB565;
    if (!fake.no_xrgb8888)
        formats[count++] = DRM_FORMAT_XRGB8888;
    if (!fake.no_nv12)
        formats[count++] = DRM_FORMAT_NV12;
    if (!fake.no_yuv420)
        formats[count++] = DRM_FORMAT_YUV420;
    const bool is_primary = fake_planes_value(id, PROPERTY_TYPE) == DRM_PLANE_TYPE_PRIMARY;
    return NEW(drmModePlane, .plane_id = id, .crtc_id = fake_planes_value(id, PROPERTY_CRTC),
               .formats = formats, .count_formats = count,
               .possible_crtcs = is_primary && !fake.shares_primaries
                                     ? 1 << (id - FAKE_FIRST_PRIMARY)
                                     : (1 << CRTC_COUNT) - 1);
}

static uint64_t connector_value(int fd, uint32_t id, enum fake_property property)
{
    if (property == PROPERTY_ORIENTATION)
        return kernel.cards[fd]->connectors[id - FIRST_CONNECTOR].orientation;
    if (property == PROPERTY_TOP_MARGIN)
        return kernel.cards[fd]->connectors[id - FIRST_CONNECTOR].top_margin;
    if (property == PROPERTY_EDID)
        return fake.no_edid ? 0 : BLOB;
    return property == PROPERTY_LINK && fake.link_bad;
}

/* Every object has every property. */
drmModeObjectPropertiesPtr drmModeObjectGetProperties(int fd, uint32_t id, uint32_t type)
{
    static uint32_t ids[PROPERTY_END];
    static uint64_t values[PROPERTY_END];
    uint32_t count = 0;
    for (int property = 1; property < PROPERTY_END; property++) {
        ids[count] = property;
        values[count] = 0;
        if (type == DRM_MODE_OBJECT_PLANE)
            values[count] = fake_planes_value(id, property);
        if (type == DRM_MODE_OBJECT_CONNECTOR)
            values[count] = connector_value(fd, id, property);
        count += fake_planes_has_property(property);
    }
    return NEW(drmModeObjectProperties, .count_props = count, .props = ids, .prop_values = values);
}

drmModePropertyPtr drmModeGetProperty(int fd, uint32_t id)
{
    static struct drm_mode_property_enum enums[PROPERTY_END][2] = {
        [PROPERTY_BLEND] = {{BLEND_PREMULTIPLIED, "Pre-multiplied"}, {BLEND_COVERAGE, "Coverage"}},
        [PROPERTY_ROTATION] = {{0, "rotate-0"}, {2, "rotate-180"}},
        [PROPERTY_ENCODING] = {{ENCODING_BT601, "ITU-R BT.601 YCbCr"},
                               {ENCODING_BT709, "ITU-R BT.709 YCbCr"}},
        [PROPERTY_RANGE] = {{RANGE_LIMITED, "YCbCr limited range"},
                            {RANGE_FULL, "YCbCr full range"}},
    };
    drmModePropertyRes *property = NEW(drmModePropertyRes, .prop_id = id, .enums = enums[id],
                                       .count_enums = *enums[id]->name ? COUNT_OF(enums[id]) : 0);
    snprintf(property->name, sizeof property->name, "%s", property_names[id]);
    return property;
}

/* Blobs. */

int drmModeCreatePropertyBlob(int fd, const void *data, size_t bytes, uint32_t *id)
{
    assert_in_range(bytes, 1, sizeof kernel.blob);
    memcpy(kernel.blob, data, bytes);
    kernel.blob_bytes = bytes;
    fake.blobs++;
    *id = BLOB;
    return 0;
}

int drmModeDestroyPropertyBlob(int fd, uint32_t id)
{
    fake.blobs--;
    return 0;
}

/* Modesets, flips and vblanks. */

static bool has_vblank_counter(void)
{
    return !fake.no_vblank && !fake.stuck_counter;
}

static int64_t period_of(uint32_t crtc)
{
    return head_of(crtc)->period_ns ? head_of(crtc)->period_ns : fake.period_ns;
}

static uint32_t sequence_at(uint32_t crtc, int64_t time_ns)
{
    return has_vblank_counter() ? fake.first_sequence + (uint32_t)(time_ns / period_of(crtc)) : 0;
}

static int64_t next_vblank_ns(uint32_t crtc)
{
    return has_vblank_counter() ? (fake.now_ns / period_of(crtc) + 1) * period_of(crtc)
                                : fake.now_ns;
}

static const uint64_t *primary_of(const struct fake_state *state, uint32_t crtc)
{
    return state->planes[FAKE_FIRST_PRIMARY - CURSOR_PLANE + crtc - FAKE_FIRST_CRTC];
}

static int modeset(uint32_t crtc, uint32_t framebuffer, const struct fake_state *state)
{
    wait_for_locks();
    if (framebuffer >= FAKE_FIRST_FRAMEBUFFER && fake.modeset_errno)
        return fail_with(fake.modeset_errno);
    const bool was_drawn_on = crtc_of(crtc)->framebuffer >= FAKE_FIRST_FRAMEBUFFER;
    *fake_planes_committed() = *state;
    *crtc_of(crtc) = (struct crtc){.changed = true, .framebuffer = framebuffer};
    head_of(crtc)->modesets++;
    if (crtc != fake.crtc && framebuffer < FAKE_FIRST_FRAMEBUFFER && !was_drawn_on)
        return 0;
    fake.stuck_crtc &= framebuffer != 0;
    head_of(crtc)->is_stuck &= framebuffer != 0;
    fake.now_ns += fake.modeset_blocks_ns;
    fake.now_ns = next_vblank_ns(crtc);
    fake.shown_ns = fake.now_ns;
    fake.crtc = crtc;
    fake.on_screen = framebuffer;
    fake.modesets++;
    fake.darkenings += framebuffer == 0;
    fake_planes_show();
    return 0;
}

/* Counts down to 0, and returns whether it had not got there. */
static bool take_one(int *count)
{
    return *count > 0 && (*count)--;
}

static int flip(uint32_t id, const struct fake_state *state, void *user_data, int *counter)
{
    wait_for_locks();
    struct crtc *crtc = crtc_of(id);
    assert_false(crtc->flipping);
    if (fake.flip_errno)
        return fail_with(fake.flip_errno);
    if (take_one(&fake.busy_flips))
        return fail_with(EBUSY);
    ++*counter;
    head_of(id)->flips++;
    *fake_planes_committed() = *state;
    if (fake.stuck_crtc || head_of(id)->is_stuck || take_one(&fake.lost_events) ||
        take_one(&head_of(id)->lost_events))
        return 0;
    crtc->flipping = true;
    crtc->flip_ns = next_vblank_ns(id);
    crtc->flip_framebuffer = primary_of(state, id)[PROPERTY_FRAMEBUFFER];
    crtc->user_data = user_data;
    return 0;
}

int drmHandleEvent(int fd, drmEventContextPtr handlers)
{
    for (uint32_t id = FAKE_FIRST_CRTC; id < FAKE_FIRST_CRTC + CRTC_COUNT; id++) {
        struct crtc *crtc = crtc_of(id);
        if (!crtc->flipping || fake.now_ns < crtc->flip_ns)
            continue;
        crtc->flipping = false;
        fake.crtc = id;
        fake.on_screen = crtc->flip_framebuffer;
        fake.shown_ns = crtc->flip_ns;
        fake_planes_show();
        handlers->page_flip_handler2(fd, sequence_at(id, crtc->flip_ns),
                                     crtc->flip_ns / NS_PER_SECOND,
                                     crtc->flip_ns % NS_PER_SECOND / 1000, id, crtc->user_data);
    }
    return 0;
}

int drmCrtcGetSequence(int fd, uint32_t crtc, uint64_t *sequence, uint64_t *at_ns)
{
    wait_for_locks();
    if (fake.no_vblank)
        return fail_with(EOPNOTSUPP);
    if (!fake.modesets && !kernel.cards[fd]->connectors[crtc - FAKE_FIRST_CRTC].shows_console)
        return fail_with(EINVAL);
    *sequence = sequence_at(crtc, fake.now_ns);
    *at_ns = has_vblank_counter() ? fake.now_ns / period_of(crtc) * period_of(crtc) : 0;
    return 0;
}

int drmModeSetCrtc(int fd, uint32_t crtc, uint32_t framebuffer, uint32_t x, uint32_t y,
                   uint32_t *connectors, int count, drmModeModeInfoPtr mode)
{
    struct fake_state state = *fake_planes_committed();
    if (!framebuffer && fake.stays_on_under_overlays && fake_planes_are_used(&state))
        return fail_with(EINVAL);
    if (mode && (crtc == fake.crtc || framebuffer >= FAKE_FIRST_FRAMEBUFFER))
        state.screens[crtc - FAKE_FIRST_CRTC] = (struct size){mode->hdisplay, mode->vdisplay};
    fake_planes_set_primary(&state, crtc, framebuffer);
    return modeset(crtc, framebuffer, &state);
}

int drmModePageFlip(int fd, uint32_t crtc, uint32_t framebuffer, uint32_t flags, void *user_data)
{
    assert_int_equal(flags, DRM_MODE_PAGE_FLIP_EVENT);
    struct fake_state state = *fake_planes_committed();
    fake_planes_set_primary(&state, crtc, framebuffer);
    return fake.no_page_flip ? fail_with(EINVAL)
                             : flip(crtc, &state, user_data, &fake.legacy_flips);
}

int drmModeDirtyFB(int fd, uint32_t framebuffer, drmModeClipPtr clips, uint32_t count)
{
    fake.dirty_calls++;
    fake.clip_count = count;
    for (uint32_t i = 0; i < count; i++)
        fake.clips[i] = (struct drm_mode_rect){clips[i].x1, clips[i].y1, clips[i].x2, clips[i].y2};
    return 0;
}

/* The request itself is libdrm's own, and stays empty. */
void drmModeAtomicSetCursor(drmModeAtomicReqPtr request, int cursor)
{
    kernel.request =
        (struct request){.state = *fake_planes_committed(), .values[PROPERTY_LINK] = fake.link_bad};
    for (int i = 0; i < PLANE_COUNT; i++)
        kernel.request.state.planes[i][PROPERTY_DAMAGE] = 0;
}

int drmModeAtomicAddProperty(drmModeAtomicReqPtr request, uint32_t object, uint32_t property,
                             uint64_t value)
{
    assert_in_range(property, 1, PROPERTY_END - 1);
    assert_true(fake_planes_has_property(property));
    assert_in_range(object, FIRST_CONNECTOR, FAKE_FIRST_OVERLAY + fake.overlay_count - 1);
    if (object >= CURSOR_PLANE)
        kernel.request.state.planes[object - CURSOR_PLANE][property] = value;
    else
        kernel.request.values[property] = value;
    if (property == PROPERTY_ACTIVE)
        kernel.request.crtc = object;
    if (object >= FAKE_FIRST_PRIMARY && object < FAKE_FIRST_OVERLAY && !kernel.request.crtc)
        kernel.request.crtc = object - FAKE_FIRST_PRIMARY + FAKE_FIRST_CRTC;
    /* A commit must leave the planes of other CRTCs alone. */
    if (object >= CURSOR_PLANE && fake_planes_value(object, PROPERTY_CRTC))
        assert_int_equal(fake_planes_value(object, PROPERTY_CRTC), kernel.request.crtc);
    return ++kernel.request.count;
}

static int check_request(struct request *request, uint32_t flags)
{
    if (request->values[PROPERTY_MODE]) {
        assert_true(request->values[PROPERTY_ACTIVE] && request->values[PROPERTY_MODE] == BLOB);
        assert_int_equal(request->values[PROPERTY_CRTC], request->crtc);
        assert_int_equal(primary_of(&request->state, request->crtc)[PROPERTY_CRTC], request->crtc);
        drmModeModeInfo mode;
        memcpy(&mode, kernel.blob, sizeof mode);
        request->state.screens[request->crtc - FAKE_FIRST_CRTC] =
            (struct size){mode.hdisplay, mode.vdisplay};
        if (fake.refuse_atomic_modeset)
            return EINVAL;
    } else if (!primary_of(fake_planes_committed(), request->crtc)[PROPERTY_FRAMEBUFFER]) {
        return EINVAL; /* the CRTC is off */
    }
    const int code = fake_planes_check(&request->state);
    if (code || flags & DRM_MODE_ATOMIC_TEST_ONLY || fake.refused_commits == 0 ||
        !fake_planes_are_used(&request->state))
        return code;
    fake.refused_commits--;
    return ENOSPC;
}

int drmModeAtomicCommit(int fd, drmModeAtomicReqPtr unused, uint32_t flags, void *user_data)
{
    struct request *request = &kernel.request;
    fake.properties_set = request->count;
    const int code = check_request(request, flags);
    if (flags & DRM_MODE_ATOMIC_TEST_ONLY) {
        assert_false(flags & DRM_MODE_PAGE_FLIP_EVENT);
        wait_for_locks();
        fake.test_commits++;
        return code ? fail_with(code) : 0;
    }
    if (code)
        return fail_with(code);
    if (flags == DRM_MODE_ATOMIC_ALLOW_MODESET) {
        const uint64_t *primary = primary_of(&request->state, request->crtc);
        fake.link_bad &= request->values[PROPERTY_LINK] != DRM_MODE_LINK_STATUS_GOOD;
        return modeset(request->crtc,
                       request->values[PROPERTY_ACTIVE] ? primary[PROPERTY_FRAMEBUFFER] : 0,
                       &request->state);
    }
    assert_int_equal(flags, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT);
    const bool has_clips = primary_of(&request->state, request->crtc)[PROPERTY_DAMAGE];
    fake.clip_count = has_clips ? kernel.blob_bytes / sizeof *kernel.blob : 0;
    memcpy(fake.clips, kernel.blob, sizeof fake.clips);
    return flip(request->crtc, &request->state, user_data, &fake.atomic_flips);
}

// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)
