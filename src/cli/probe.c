/* kmsprite probe: lists displays, input and sound devices, or prints input events. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "audio/alsa.h"
#include "cli/commands.h"
#include "cli/json_file.h"
#include "cli/probe_planes.h"
#include "cli/save.h"
#include "cli/setup.h"
#include "cli/signals.h"
#include "display/kms_probe.h"
#include "player/report.h"

static void write_line(void *context, const char *line)
{
    (void)context;
    puts(line);
}

/* A device's name may hold any bytes. log_line() replaces control characters and invalid UTF-8. */
static const struct log out = {.write = write_line};

static double hertz(const struct kms_mode *mode)
{
    return (double)mode->refresh_hz.num / (double)mode->refresh_hz.den;
}

static void print_card(const struct probed_card *card)
{
    log_line(&out, "  %s  %s%s", card->path, card->driver, card->atomic ? ", atomic" : "");
    if (card->obstacle.fault)
        log_line(&out, "    %s", card->obstacle.message);
    for (size_t i = 0; i < card->connectors.count; i++) {
        const struct probed_connector *connector = &card->connectors.items[i];
        log_line(&out, "    %s  %s", connector->name, connector->status);
        for (size_t k = 0; k < connector->modes.count; k++) {
            const struct kms_mode *mode = &connector->modes.items[k];
            log_line(&out, "      %dx%d@%.2f%s%s", mode->size.width, mode->size.height, hertz(mode),
                     mode->interlaced ? " interlaced" : "", mode->preferred ? " preferred" : "");
        }
    }
    print_planes(&card->planes, &out);
}

static void print_sound_devices(const sound_device_list *devices)
{
    struct error missing;
    log_line(&out, "Sound devices:%s", devices->count ? "" : " none");
    if (!alsa_check_built(&missing))
        log_line(&out, "  %s", missing.message);
    for (size_t i = 0; i < devices->count; i++) {
        const struct sound_device *device = &devices->items[i];
        log_line(&out, "  %s  %s", device->name,
                 device->obstacle.fault ? device->obstacle.message : device->description);
    }
}

static void print_output(int number, const struct probed_output *output)
{
    if (output->mode)
        log_line(&out, "  output %d: %s at %dx%d@%.2f", number, output->name,
                 output->mode->size.width, output->mode->size.height, hertz(output->mode));
    else
        log_line(&out, "  output %d: %s, when it has a screen", number, output->name);
}

static void print_text(const struct kms_probe *probe, const input_device_list *devices,
                       const sound_device_list *sound_devices)
{
    log_line(&out, "Cards:%s", probe->cards.count ? "" : " none");
    for (size_t i = 0; i < probe->cards.count; i++)
        print_card(&probe->cards.items[i]);

    log_line(&out, "Input devices:%s", devices->count ? "" : " none");
    for (size_t i = 0; i < devices->count; i++) {
        const struct input_device_info *device = &devices->items[i];
        if (device->obstacle.fault)
            log_line(&out, "  %s  %s", device->path, device->obstacle.message);
        else
            log_line(&out, "  %s  %s  %s", device->path, device->kind, device->name);
        if (device->note)
            log_line(&out, "    %s", device->note);
    }
    print_sound_devices(sound_devices);

    if (probe->mode)
        log_line(&out, "run would choose %s on %s at %dx%d@%.2f: %s", probe->connector->name,
                 probe->card->path, probe->mode->size.width, probe->mode->size.height,
                 hertz(probe->mode), probe->reason);
    for (int i = 0; i < probe->output_count; i++)
        print_output(i + 1, &probe->outputs[i]);
    if (probe->obstacle.fault)
        log_line(&out, "run cannot start: %s", probe->obstacle.message);
}

static json_t *json_obstacle(const struct error *obstacle)
{
    return obstacle->fault ? json_string(obstacle->message) : json_null();
}

static json_t *json_rate(const struct kms_mode *mode)
{
    return json_quotient(mode->refresh_hz.num, mode->refresh_hz.den);
}

static json_t *json_connector(const struct probed_connector *connector)
{
    json_t *modes = json_array();
    for (size_t i = 0; i < connector->modes.count; i++) {
        const struct kms_mode *mode = &connector->modes.items[i];
        modes = json_append(modes, json_pack("{si si so sb sb}", "width", mode->size.width,
                                             "height", mode->size.height, "refresh_hz",
                                             json_rate(mode), "interlaced", mode->interlaced,
                                             "preferred", mode->preferred));
    }
    return json_pack("{ss ss so}", "name", connector->name, "status", connector->status, "modes",
                     modes);
}

static json_t *json_card(const struct probed_card *card)
{
    json_t *connectors = json_array();
    for (size_t i = 0; i < card->connectors.count; i++)
        connectors = json_append(connectors, json_connector(&card->connectors.items[i]));
    return json_pack("{so so sb so so so}", "device", json_clean_text(card->path), "driver",
                     json_clean_text(card->driver), "atomic", card->atomic, "obstacle",
                     json_obstacle(&card->obstacle), "connectors", connectors, "planes",
                     json_planes(&card->planes));
}

static json_t *json_output(const struct probed_output *output)
{
    const struct kms_mode *mode = output->mode;
    if (!mode)
        return json_pack("{so sn sn sn}", "connector", json_clean_text(output->name), "width",
                         "height", "refresh_hz");
    return json_pack("{ss si si so}", "connector", output->name, "width", mode->size.width,
                     "height", mode->size.height, "refresh_hz", json_rate(mode));
}

static json_t *json_choice(const struct kms_probe *probe)
{
    if (!probe->mode)
        return json_null();
    json_t *outputs = probe->output_count > 0 ? json_array() : NULL;
    for (int i = 0; i < probe->output_count; i++)
        outputs = json_append(outputs, json_output(&probe->outputs[i]));
    return json_pack("{so ss si si so so so*}", "device", json_clean_text(probe->card->path),
                     "connector", probe->connector->name, "width", probe->mode->size.width,
                     "height", probe->mode->size.height, "refresh_hz", json_rate(probe->mode),
                     "reason", json_clean_text(probe->reason), "outputs", outputs);
}

static json_t *json_sound_devices(const sound_device_list *devices)
{
    json_t *list = json_array();
    for (size_t i = 0; i < devices->count; i++) {
        const struct sound_device *device = &devices->items[i];
        list = json_append(list, json_pack("{so so so}", "device", json_clean_text(device->name),
                                           "name", json_clean_text(device->description), "obstacle",
                                           json_obstacle(&device->obstacle)));
    }
    return list;
}

static json_t *json_probe(const struct kms_probe *probe, const input_device_list *devices,
                          const sound_device_list *sound_devices)
{
    json_t *cards = json_array(), *inputs = json_array();
    for (size_t i = 0; i < probe->cards.count; i++)
        cards = json_append(cards, json_card(&probe->cards.items[i]));
    for (size_t i = 0; i < devices->count; i++) {
        const struct input_device_info *device = &devices->items[i];
        inputs = json_append(
            inputs, json_pack("{so so ss ss? so}", "device", json_clean_text(device->path), "name",
                              json_clean_text(device->name), "kind", device->kind, "note",
                              device->note, "obstacle", json_obstacle(&device->obstacle)));
    }
    return json_pack("{so so so so so}", "cards", cards, "inputs", inputs, "sound",
                     json_sound_devices(sound_devices), "choice", json_choice(probe), "obstacle",
                     json_obstacle(&probe->obstacle));
}

static void print_report(const struct input_report *report)
{
    const struct pointing *pointing = &report->pointing;
    char what[KEY_NAME_BYTES];
    if (report->is_key ? report->press.repeat : pointing->phase != POINTING_DOWN)
        return;
    if (!report->is_key && pointing->kind == POINTER_MOUSE)
        snprintf(what, sizeof what, "(click)");
    else if (!report->is_key)
        snprintf(what, sizeof what, "(touch at %.0f%%, %.0f%%)",
                 100.0 * pointing->at.x / SENSOR_SPAN, 100.0 * pointing->at.y / SENSOR_SPAN);
    else if (!input_name_key(report->press.code, what))
        snprintf(what, sizeof what, "(nameless key %d)", report->press.code);
    log_line(&out, "%-22s  %s  %s", what, report->path, report->name);
}

static bool print_reports(struct input *input, int stop_fd, struct error *error)
{
    struct pollfd watched[] = {{.fd = stop_fd, .events = POLLIN},
                               {.fd = input_fd(input), .events = POLLIN}};
    while (!watched[0].revents) {
        if (poll(watched, COUNT_OF(watched), -1) < 0 && errno != EINTR)
            return fail_system(error, "cannot wait for input: %s", strerror(errno));
        for (struct input_report report; input_next(input, &report);)
            print_report(&report);
        if (!flush_stdout(error))
            return false;
    }
    return true;
}

static bool probe_input(const struct options *options, struct error *error)
{
    if (options->json)
        return fail_input(error, "--input prints lines of text; leave out --json");
    int stop_fd = signals_catch_stops(error);
    if (stop_fd < 0)
        return false;
    const struct log log = plain_log(stderr);
    struct input *input = input_create_in(INPUT_DIRECTORY, false, &log, error);
    const bool ready = input && (!options->cec || input_enable_cec(input, false, error));
    if (ready)
        log_line(&log, "Press keys or touch the screen. Ctrl+C ends this.");
    bool done = ready && print_reports(input, stop_fd, error);
    input_destroy(input);
    close(stop_fd);
    return done;
}

bool command_probe(const struct options *options, struct error *error)
{
    if (options->input)
        return probe_input(options, error);
    struct kms_probe probe;
    input_device_list devices = {0};
    sound_device_list sound_devices = {0};
    bool done = kms_probe_init(&probe, &options->display, error) &&
                input_list_devices(&devices, error) && alsa_list_devices(&sound_devices, error);
    if (done && options->json)
        done = print_json(json_probe(&probe, &devices, &sound_devices), error);
    else if (done)
        print_text(&probe, &devices, &sound_devices);
    free(sound_devices.items);
    free(devices.items);
    kms_probe_finish(&probe);
    return done;
}
