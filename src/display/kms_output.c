#include "display/kms_output.h"

#include <errno.h>
#include <stdio.h>
#include <xf86drm.h>

#include "display/card.h"
#include "display/property.h"

#define MIN_BUFFERS 2

static bool create_buffers(struct kms_output *output, enum pixel_format format, struct error *error)
{
    const char *path = output->info.device;
    const struct size size = output->info.size;
    int result = 0;
    while (output->buffer_count < MAX_SURFACES) {
        result = dumb_buffer_init(&output->buffers[output->buffer_count], output->fd, size,
                                  (enum plane_format)format, output->buffer_count);
        if (result < 0)
            break;
        output->buffer_count++;
    }
    if (output->buffer_count >= MIN_BUFFERS)
        return true;
    if (result == -ENOMEM || result == -ENOSPC)
        return fail_system(
            error,
            "%s has no memory for two buffers of %dx%d; give a smaller --mode, or enlarge the CMA "
            "pool: on Raspberry Pi OS with \"dtoverlay=vc4-kms-v3d,cma-512\" in config.txt, on "
            "Debian's kernel with \"cma=128M\" in cmdline.txt",
            path, size.width, size.height);
    return card_fail(path, "create a buffer", -result, error);
}

bool kms_output_open(struct kms_output *output, const char *path, struct error *error)
{
    if (!shared_card_join(output->card, output->user, &output->pipe, path, error))
        return false;
    output->fd = output->card->fd;
    snprintf(output->info.device, sizeof output->info.device, "%s", path);
    return true;
}

static void fill_info(struct kms_output *output, const struct kms_probe *probe)
{
    struct display_info *info = &output->info;
    snprintf(info->driver, sizeof info->driver, "%s", probe->card->driver);
    snprintf(info->connector, sizeof info->connector, "%s", probe->connector->name);
    info->size = probe->mode->size;
    info->period_s = (struct ratio){probe->mode->refresh_hz.den, probe->mode->refresh_hz.num};
    info->rotation = kms_pipe_rotation(&output->pipe);
    /* The call also fails on a CRTC that is off, but with another errno. */
    struct vblank vblank;
    info->pacing =
        kms_output_last_vblank(output, &vblank) == -EOPNOTSUPP ? PACING_TIMER : PACING_VBLANK;
}

bool kms_output_set_pipe(struct kms_output *output, const struct kms_probe *probe,
                         struct error *error)
{
    output->pipe = (struct kms_pipe){0};
    const struct pipe_list others = shared_card_pipes(output->card);
    int result = kms_pipe_init(&output->pipe, output->fd, probe->connector->id,
                               &probe->mode->timing, &others);
    if (result == -ENXIO && others.count > 0)
        return fail_input(
            error, "%s has too few CRTCs: none is left for %s; name fewer screens with --connector",
            output->info.device, probe->connector->name);
    if (result < 0)
        return card_fail(output->info.device, "find a CRTC for the screen", -result, error);
    output->pipe.primary = find_primary_plane(&output->pipe, &others);
    fill_info(output, probe);
    return true;
}

static bool choose_format(const struct kms_output *output, int wanted, enum pixel_format *format,
                          struct error *error)
{
    for (int i = 0; i < PIXEL_FORMAT_COUNT; i++) {
        *format = i;
        if ((!wanted || wanted == i + 1) && kms_pipe_supports_format(&output->pipe, fourcc_of(i)))
            return true;
    }
    if (wanted)
        return fail_input(error, "%s cannot show %s; leave --format out", output->info.device,
                          pixel_format_names[wanted - 1]);
    return fail_system(error, "no display: %s shows neither xrgb8888 nor rgb565",
                       output->info.device);
}

bool kms_output_prepare(struct kms_output *output, int wanted_format, struct error *error)
{
    output->committer = atomic_committer_create(&output->pipe);
    if (!output->committer)
        output->committer = legacy_committer_create(&output->pipe);
    if (!output->committer)
        return fail_memory(error);
    output->info.planes = output->committer->planes;
    enum pixel_format format;
    return choose_format(output, wanted_format, &format, error) &&
           create_buffers(output, format, error);
}

static void free_pipe_and_buffers(struct kms_output *output)
{
    for (int i = 0; i < output->buffer_count; i++)
        dumb_buffer_finish(&output->buffers[i], output->fd);
    plane_buffers_finish(&output->plane_buffers, output->fd);
    if (output->committer)
        output->committer->destroy(output->committer);
    const struct kms_output card_only = {
        .card = output->card, .user = output->user, .fd = output->fd, .info = output->info};
    *output = card_only;
}

static bool has_planes(const struct kms_output *output)
{
    return output->committer && output->committer->planes.count > 0;
}

/* Overlays stay attached to a CRTC that is switched off, and some drivers refuse to switch it off
 * under them. The screen goes dark in the same commit, so that no frame is seen without them. */
static void darken_planes(const struct kms_output *output)
{
    if (has_planes(output))
        output->committer->reset_planes(output->committer, output->buffers[0].framebuffer, false);
}

/* Where the mode stays the same, the old picture replaces the planes and the screen stays on. */
static void hand_back_planes(const struct kms_output *output)
{
    const uint32_t old = saved_crtcs_framebuffer_for(&output->card->saved, &output->pipe);
    if (has_planes(output) &&
        (!old || output->committer->reset_planes(output->committer, old, true) < 0))
        darken_planes(output);
}

void kms_output_disable(struct kms_output *output)
{
    if (output->pipe.crtc) {
        darken_planes(output);
        shared_card_take_over(output->card);
        crtc_disable(output->fd, output->pipe.crtc);
    }
    free_pipe_and_buffers(output);
}

void kms_output_finish(struct kms_output *output)
{
    if (output->fd < 0)
        return;
    if (output->restarting)
        kms_output_end_restart(output, true);
    /* Restore first: removing the framebuffer that is on screen would switch the screen off. */
    if (!shared_card_has_others(output->card, output->user)) {
        hand_back_planes(output);
        saved_crtcs_restore(&output->card->saved, output->fd, output->pipe.crtc);
    } else if (output->enabled) {
        kms_output_disable(output);
    }
    free_pipe_and_buffers(output);
    shared_card_leave(output->card, output->user);
    output->fd = -1;
}

bool kms_output_matches_probe(const struct kms_output *output, const struct kms_probe *probe)
{
    return probe->connector->in_use && kms_pipe_has_timing(&output->pipe, &probe->mode->timing);
}

bool kms_output_link_is_bad(const struct kms_output *output)
{
    return output->enabled && kms_pipe_link_is_bad(&output->pipe);
}

static bool scanout_of(const struct kms_output *output, const struct plane_layout *layout,
                       int buffer, struct scanout *scanout)
{
    return scanout_init(scanout, layout, &output->committer->planes, &output->buffers[buffer],
                        &output->plane_buffers);
}

/* drmModeSetCrtc() also detaches the CRTC from other connectors; the atomic commit does not. */
static int modeset_by_legacy_call(struct kms_output *output, const struct scanout *scanout)
{
    struct committer *legacy = legacy_committer_create(&output->pipe);
    if (!legacy)
        return -ENOMEM;
    output->committer->destroy(output->committer);
    output->committer = legacy;
    return legacy->modeset(legacy, scanout);
}

/* A modeset completes any earlier flip, whose event must not count for the next flip. */
static void discard_flip_event(struct kms_output *output)
{
    struct vblank stale;
    kms_output_read_flip(output, &stale);
}

int kms_output_modeset(struct kms_output *output, const struct queued_frame *frame)
{
    struct scanout scanout;
    if (!scanout_of(output, &frame->layout, frame->buffer, &scanout))
        return -EINVAL;
    shared_card_take_over(output->card);
    int result = output->committer->modeset(output->committer, &scanout);
    if (result == -EINVAL && layout_is_plain(&frame->layout, output->info.size))
        result = modeset_by_legacy_call(output, &scanout);
    output->enabled |= result == 0;
    discard_flip_event(output);
    return result;
}

static int restart_crtc(void *context)
{
    const struct kms_output *output = context;
    darken_planes(output);
    crtc_disable(output->fd, output->pipe.crtc);
    return output->committer->modeset(output->committer, &output->restart_scanout);
}

void kms_output_begin_restart(struct kms_output *output, const struct queued_frame *frame)
{
    output->restarting = output->card->is_locked = true;
    /* The frame has been submitted once, so its layout is valid. */
    scanout_of(output, &frame->layout, frame->buffer, &output->restart_scanout);
    background_call_start(&output->restart, restart_crtc, output);
}

int kms_output_end_restart(struct kms_output *output, bool wait)
{
    if (!background_call_join(&output->restart, wait))
        return -EINPROGRESS;
    output->restarting = false;
    shared_card_unlock(output->card);
    output->enabled = output->restart.result == 0;
    discard_flip_event(output);
    return output->restart.result;
}

int kms_output_flip(struct kms_output *output, const struct queued_frame *frame)
{
    struct scanout scanout;
    if (!scanout_of(output, &frame->layout, frame->buffer, &scanout))
        return -EINVAL;
    /* The kernel reads an empty clip list as full damage, so send one pixel instead. */
    static const struct damage one_pixel = {.rects = {{0, 0, 1, 1}}, .count = 1};
    const struct damage *damage = frame->damage.count > 0 ? &frame->damage : &one_pixel;
    return output->committer->flip(output->committer, &scanout,
                                   frame->is_all_damaged ? NULL : damage, output->card);
}

bool kms_output_test(struct kms_output *output, const struct plane_layout *layout)
{
    struct scanout scanout;
    return has_planes(output) && scanout_of(output, layout, 0, &scanout) &&
           output->committer->test(output->committer, &scanout, !output->enabled) == 0;
}

bool kms_output_read_flip(struct kms_output *output, struct vblank *flip)
{
    shared_card_read_flips(output->card);
    const bool has_flipped = output->user->has_flipped;
    output->user->has_flipped = false;
    *flip = output->user->flip;
    return has_flipped;
}

int kms_output_last_vblank(const struct kms_output *output, struct vblank *vblank)
{
    uint64_t sequence = 0, at_ns = 0;
    if (drmCrtcGetSequence(output->fd, output->pipe.crtc, &sequence, &at_ns) != 0)
        return -errno;
    *vblank = (struct vblank){(uint32_t)sequence, (int64_t)at_ns};
    return 0;
}
