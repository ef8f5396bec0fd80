#include "audio/alsa.h"

#ifdef HAVE_SOUND

#include <alsa/asoundlib.h>

#define BUFFER_US 32000
/* A device that takes no sample for so long has stopped. */
#define STALL_MS 1000
#define LOOK_INTERVAL_MS 10
#define MAX_CARDS 32
/* The kernel's ENOTSUPP, for which libc has no text. An HDMI port with no screen gives it. */
#define NOT_SUPPORTED 524

struct alsa_stream {
    snd_pcm_t *pcm;
};

bool alsa_check_built(struct error *error)
{
    (void)error;
    return true;
}

/* It is set for one thread at a time, so a program that uses the library keeps its own handler. */
static void drop_message(const char *file, int line, const char *function, int code,
                         const char *format, va_list arguments)
{
    (void)file, (void)line, (void)function, (void)code, (void)format, (void)arguments;
}

static const char *explain(int code)
{
    switch (-code) {
    case ENOENT:
    case ENODEV:
    case EBADFD:
        return "there is no such device; \"kmsprite probe\" lists them";
    case EBUSY:
        return "another program is using it";
    case EACCES:
        return "permission denied; add the user to the group \"audio\"";
    case NOT_SUPPORTED:
        return "its port has no screen that plays sound";
    case ETIMEDOUT:
        return "it has stopped taking samples";
    default:
        return snd_strerror(code);
    }
}

static int open_pcm(snd_pcm_t **pcm, const char *name, snd_config_t *config)
{
    int code = snd_pcm_open_lconf(pcm, name, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK, config);
    if (code < 0)
        return code;
    code = snd_pcm_set_params(*pcm, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED, 2,
                              SAMPLE_RATE, true, BUFFER_US);
    if (code < 0)
        snd_pcm_close(*pcm);
    return code;
}

/* The configuration is read each time, since it covers only the cards that are there by then. */
static bool open_first_pcm(snd_pcm_t **pcm, const char *const *names, const char **name,
                           struct error *error)
{
    snd_config_t *config = NULL;
    snd_config_update_t *files = NULL;
    int code = snd_config_update_r(&config, &files, NULL);
    if (code < 0)
        return fail_system(error, "cannot read ALSA's configuration: %s", snd_strerror(code));
    do {
        *name = *names++;
        code = open_pcm(pcm, *name, config);
    } while (code < 0 && code != -EBUSY && *names);
    snd_config_unref(config);
    if (files)
        snd_config_update_free(files);
    return code >= 0 || fail_system(error, "%s", explain(code));
}

struct alsa_stream *alsa_open(const char *const *names, const char **name, struct error *error)
{
    snd_lib_error_set_local(drop_message);
    *name = names[0];
    struct alsa_stream *stream = malloc(sizeof *stream);
    if (stream ? open_first_pcm(&stream->pcm, names, name, error) : fail_memory(error))
        return stream;
    free(stream);
    return NULL;
}

void alsa_close(struct alsa_stream *stream)
{
    if (stream)
        snd_pcm_close(stream->pcm);
    free(stream);
}

static enum alsa_result result_of(struct alsa_stream *stream, int code, struct error *error)
{
    if (code >= 0)
        return ALSA_DONE;
    if ((code == -EPIPE || code == -ESTRPIPE) && snd_pcm_prepare(stream->pcm) == 0)
        return ALSA_UNDERRUN;
    error_set(error, FAULT_SYSTEM, "%s", explain(code));
    return ALSA_FAILED;
}

/*
 * A device's period may be much longer than a write, as dmix's is. So this looks for room between
 * periods too, and starts a stream that is too full for a write but not full enough to start.
 */
static int await_room(snd_pcm_t *pcm, size_t count)
{
    for (int waited_ms = 0; waited_ms < STALL_MS; waited_ms += LOOK_INTERVAL_MS) {
        int code = (int)snd_pcm_avail_update(pcm);
        if (code < 0 || (size_t)code >= count)
            return code;
        code = snd_pcm_state(pcm) == SND_PCM_STATE_PREPARED ? snd_pcm_start(pcm) : 0;
        if (code < 0 || (code = snd_pcm_wait(pcm, LOOK_INTERVAL_MS)) != 0)
            return code;
    }
    return -ETIMEDOUT;
}

enum alsa_result alsa_await_room(struct alsa_stream *stream, size_t count, int64_t *delay,
                                 struct error *error)
{
    snd_pcm_sframes_t samples = 0;
    int code = await_room(stream->pcm, count);
    if (code >= 0)
        code = snd_pcm_delay(stream->pcm, &samples);
    *delay = samples;
    return result_of(stream, code, error);
}

enum alsa_result alsa_write(struct alsa_stream *stream, const struct stereo_sample *samples,
                            size_t count, struct error *error)
{
    int code = 0;
    for (size_t written = 0; written < count && code >= 0;) {
        code = (int)snd_pcm_writei(stream->pcm, samples + written, count - written);
        if (code > 0)
            written += (size_t)code;
        else if (code == 0 || code == -EAGAIN)
            code = await_room(stream->pcm, count - written);
    }
    return result_of(stream, code, error);
}

static bool list_card_devices(snd_ctl_t *control, sound_device_list *devices)
{
    snd_ctl_card_info_t *card = NULL;
    snd_pcm_info_t *pcm = NULL;
    bool listed = snd_ctl_card_info_malloc(&card) == 0 && snd_pcm_info_malloc(&pcm) == 0;
    const bool is_present = listed && snd_ctl_card_info(control, card) == 0;
    int number = -1;
    while (is_present && listed && snd_ctl_pcm_next_device(control, &number) == 0 && number >= 0) {
        snd_pcm_info_set_device(pcm, (unsigned)number);
        snd_pcm_info_set_stream(pcm, SND_PCM_STREAM_PLAYBACK);
        if (snd_ctl_pcm_info(control, pcm) < 0)
            continue;
        /* A Raspberry Pi's HDMI takes only IEC 958 frames, which "hdmi" makes. */
        const bool is_vc4 = strcmp(snd_ctl_card_info_get_driver(card), "vc4-hdmi") == 0;
        struct sound_device device = {0};
        snprintf(device.name, sizeof device.name, "%s:CARD=%s,DEV=%d", is_vc4 ? "hdmi" : "plughw",
                 snd_ctl_card_info_get_id(card), number);
        snprintf(device.description, sizeof device.description, "%s, %s",
                 snd_ctl_card_info_get_name(card), snd_pcm_info_get_name(pcm));
        listed = array_push(devices, device);
    }
    snd_pcm_info_free(pcm);
    snd_ctl_card_info_free(card);
    return listed;
}

static bool list_card(int number, sound_device_list *devices)
{
    struct sound_device card = {0};
    char name[16];
    snprintf(card.name, sizeof card.name, "/dev/snd/controlC%d", number);
    snprintf(name, sizeof name, "hw:%d", number);
    snd_ctl_t *control = NULL;
    if (access(card.name, F_OK) < 0)
        return true;
    int code = access(card.name, R_OK | W_OK) < 0 ? -EACCES : snd_ctl_open(&control, name, 0);
    if (code < 0) {
        error_set(&card.obstacle, FAULT_SYSTEM, "%s",
                  code == -ENOENT ? "ALSA's configuration files are missing" : explain(code));
        return array_push(devices, card);
    }
    const bool listed = list_card_devices(control, devices);
    snd_ctl_close(control);
    return listed;
}

bool alsa_list_devices(sound_device_list *devices, struct error *error)
{
    const snd_local_error_handler_t handler = snd_lib_error_set_local(drop_message);
    bool listed = true;
    for (int number = 0; number < MAX_CARDS && listed; number++)
        listed = list_card(number, devices);
    snd_lib_error_set_local(handler);
    return listed || fail_memory(error);
}

#else

bool alsa_check_built(struct error *error)
{
    return fail_input(error, "this kmsprite was built without alsa-lib");
}

struct alsa_stream *alsa_open(const char *const *names, const char **name, struct error *error)
{
    *name = names[0];
    alsa_check_built(error);
    return NULL;
}

void alsa_close(struct alsa_stream *stream)
{
    (void)stream;
}

enum alsa_result alsa_await_room(struct alsa_stream *stream, size_t count, int64_t *delay,
                                 struct error *error)
{
    *delay = 0;
    return alsa_write(stream, NULL, count, error);
}

enum alsa_result alsa_write(struct alsa_stream *stream, const struct stereo_sample *samples,
                            size_t count, struct error *error)
{
    (void)stream, (void)samples, (void)count;
    alsa_check_built(error);
    return ALSA_FAILED;
}

bool alsa_list_devices(sound_device_list *devices, struct error *error)
{
    (void)devices, (void)error;
    return true;
}

#endif
