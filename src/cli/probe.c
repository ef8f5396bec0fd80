/* kmsprite probe */
#include <stdlib.h>

#include "cli/commands.h"
#include "display/survey.h"
#include "player/report.h"

static void write_line(void *context, const char *line)
{
    (void)context;
    puts(line);
}

/* Devices name themselves, so their names are cleaned like any other stranger's text. */
static const struct log out = {.write = write_line};

static double hertz(const struct survey_mode *mode)
{
    return (double)mode->refresh_hz.num / (double)mode->refresh_hz.den;
}

static void print_card(const struct survey_card *card)
{
    log_line(&out, "  %s  %s%s", card->path, card->driver, card->atomic ? ", atomic" : "");
    if (card->obstacle.fault)
        log_line(&out, "    %s", card->obstacle.message);
    for (size_t i = 0; i < card->connectors.count; i++) {
        const struct survey_connector *connector = &card->connectors.items[i];
        log_line(&out, "    %s  %s", connector->name, connector->status);
        for (size_t k = 0; k < connector->modes.count; k++) {
            const struct survey_mode *mode = &connector->modes.items[k];
            log_line(&out, "      %dx%d@%.2f%s%s", mode->size.width, mode->size.height, hertz(mode),
                     mode->interlaced ? " interlaced" : "", mode->preferred ? " preferred" : "");
        }
    }
}

static void print_text(const struct survey *survey, const input_node_array *nodes)
{
    log_line(&out, "Cards:%s", survey->cards.count ? "" : " none");
    for (size_t i = 0; i < survey->cards.count; i++)
        print_card(&survey->cards.items[i]);

    log_line(&out, "Input devices:%s", nodes->count ? "" : " none");
    for (size_t i = 0; i < nodes->count; i++) {
        const struct input_node *node = &nodes->items[i];
        if (node->obstacle.fault)
            log_line(&out, "  %s  %s", node->path, node->obstacle.message);
        else
            log_line(&out, "  %s  %s  %s", node->path, node->kind, node->name);
    }

    if (survey->mode)
        log_line(&out, "run would choose %s on %s at %dx%d@%.2f: %s", survey->connector->name,
                 survey->card->path, survey->mode->size.width, survey->mode->size.height,
                 hertz(survey->mode), survey->reason);
    if (survey->obstacle.fault)
        log_line(&out, "run cannot start: %s", survey->obstacle.message);
}

static json_t *json_obstacle(const struct error *obstacle)
{
    return obstacle->fault ? json_string(obstacle->message) : json_null();
}

/* Appends an item, and lets go of the array if memory ran out. */
static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *json_rate(const struct survey_mode *mode)
{
    return json_quotient(mode->refresh_hz.num, mode->refresh_hz.den);
}

static json_t *json_connector(const struct survey_connector *connector)
{
    json_t *modes = json_array();
    for (size_t i = 0; i < connector->modes.count; i++) {
        const struct survey_mode *mode = &connector->modes.items[i];
        modes =
            append(modes, json_pack("{si si so sb sb}", "width", mode->size.width, "height",
                                    mode->size.height, "refresh_hz", json_rate(mode), "interlaced",
                                    mode->interlaced, "preferred", mode->preferred));
    }
    return json_pack("{ss ss so}", "name", connector->name, "status", connector->status, "modes",
                     modes);
}

static json_t *json_card(const struct survey_card *card)
{
    json_t *connectors = json_array();
    for (size_t i = 0; i < card->connectors.count; i++)
        connectors = append(connectors, json_connector(&card->connectors.items[i]));
    return json_pack("{so so sb so so}", "device", json_clean_text(card->path), "driver",
                     json_clean_text(card->driver), "atomic", card->atomic, "obstacle",
                     json_obstacle(&card->obstacle), "connectors", connectors);
}

static json_t *json_choice(const struct survey *survey)
{
    if (!survey->mode)
        return json_null();
    return json_pack("{so ss si si so so}", "device", json_clean_text(survey->card->path),
                     "connector", survey->connector->name, "width", survey->mode->size.width,
                     "height", survey->mode->size.height, "refresh_hz", json_rate(survey->mode),
                     "reason", json_clean_text(survey->reason));
}

static json_t *json_probe(const struct survey *survey, const input_node_array *nodes)
{
    json_t *cards = json_array(), *inputs = json_array();
    for (size_t i = 0; i < survey->cards.count; i++)
        cards = append(cards, json_card(&survey->cards.items[i]));
    for (size_t i = 0; i < nodes->count; i++) {
        const struct input_node *node = &nodes->items[i];
        inputs = append(inputs, json_pack("{so so ss so}", "device", json_clean_text(node->path),
                                          "name", json_clean_text(node->name), "kind", node->kind,
                                          "obstacle", json_obstacle(&node->obstacle)));
    }
    return json_pack("{so so so so}", "cards", cards, "inputs", inputs, "choice",
                     json_choice(survey), "obstacle", json_obstacle(&survey->obstacle));
}

bool command_probe(const struct options *options, struct error *error)
{
    struct survey survey;
    input_node_array nodes = {0};
    bool done = survey_init(&survey, &options->display, error) && input_survey(&nodes, error);
    if (done && options->json)
        done = print_json(json_probe(&survey, &nodes), stdout, error);
    else if (done)
        print_text(&survey, &nodes);
    free(nodes.items);
    survey_finish(&survey);
    return done;
}
