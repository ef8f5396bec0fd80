#include "display/choice.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "display/mode.h"

/* A comma-separated list without duplicates. It ends in "..." if it is too long for a message. */
struct word_list {
    char text[720];
    size_t length;
};

static bool list_has(const struct word_list *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list->text; (at = strstr(at, word)); at++) {
        if ((at == list->text || at[-1] == ' ') && (at[length] == ',' || at[length] == '\0'))
            return true;
    }
    return false;
}

static void list_add(struct word_list *list, const char *word)
{
    if (list_has(list, word) || list_has(list, "..."))
        return;
    size_t room = sizeof list->text - list->length;
    list->length += snprintf(list->text + list->length, room, "%s%s", list->length ? ", " : "",
                             strlen(word) + sizeof ", , ..." <= room ? word : "...");
}

/* A mode in the syntax of --mode. */
struct mode_name {
    char text[64];
};

static struct mode_name name_mode(struct size size, struct ratio refresh_hz)
{
    struct mode_name name;
    int length = snprintf(name.text, sizeof name.text, "%dx%d", size.width, size.height);
    if (refresh_hz.num) {
        long long hundredths = mul_div_round(refresh_hz.num, 100, refresh_hz.den);
        snprintf(name.text + length, sizeof name.text - length,
                 hundredths % 100 ? "@%lld.%02lld" : "@%lld", hundredths / 100, hundredths % 100);
    }
    return name;
}

/* Lists the rates of the wanted size if the screen has that size, and otherwise its sizes. */
static void explain_missing_mode(struct kms_probe *probe, const struct probed_connector *connector,
                                 const struct kms_request *request)
{
    struct word_list sizes = {0}, rates = {0};
    for (size_t i = 0; i < connector->modes.count; i++) {
        const struct kms_mode *mode = &connector->modes.items[i];
        list_add(&sizes, name_mode(mode->size, (struct ratio){0}).text);
        if (size_equal(mode->size, request->size))
            list_add(&rates, name_mode(mode->size, mode->refresh_hz).text);
    }
    fail_input(&probe->obstacle, "%s has no mode %s; give --mode one of %s", connector->name,
               name_mode(request->size, request->refresh_hz).text,
               rates.length ? rates.text : sizes.text);
}

static bool is_wanted(const struct probed_connector *connector, const struct kms_request *request)
{
    return !request->connector || strcasecmp(connector->name, request->connector) == 0;
}

static void explain_missing_screen(struct kms_probe *probe, const struct kms_request *request)
{
    struct word_list all = {0}, wanted = {0};
    for (size_t i = 0; i < probe->cards.count; i++) {
        const struct probed_card *card = &probe->cards.items[i];
        /* The screen may be connected to a card that could not be opened. */
        if (card->denied || (request->device && card->obstacle.fault && !card->connectors.count)) {
            probe->obstacle = card->obstacle;
            return;
        }
        for (size_t j = 0; j < card->connectors.count; j++) {
            list_add(&all, card->connectors.items[j].name);
            if (is_wanted(&card->connectors.items[j], request))
                list_add(&wanted, card->connectors.items[j].name);
        }
    }
    if (wanted.length)
        fail_system(&probe->obstacle,
                    "no display: no screen is connected to %s; plug one in and switch it on, then "
                    "check with \"kmsprite probe\"",
                    wanted.text);
    else if (all.length)
        fail_input(&probe->obstacle, "there is no connector \"%s\"; give --connector one of %s",
                   request->connector, all.text);
    else
        fail_system(&probe->obstacle,
                    "no display: /dev/dri has no card that can drive a screen; on a Raspberry Pi "
                    "put \"dtoverlay=vc4-kms-v3d\" in config.txt, or draw to a file with "
                    "\"kmsprite render -o frame.png\"");
}

static bool is_connected(const struct probed_connector *connector)
{
    return strcmp(connector->status, "connected") == 0;
}

/* The highest score wins, and 0 means no screen. Composite connectors cannot detect a screen and
 * report "unknown", so they rank below connected ones. */
static int score_of(const struct probed_card *card, const struct probed_connector *connector,
                    const struct kms_request *request)
{
    if (!is_wanted(connector, request) || connector->modes.count == 0 ||
        strcmp(connector->status, "disconnected") == 0)
        return 0;
    return 16 + 8 * is_connected(connector) + 4 * (mode_choose(connector, request) != NULL) +
           2 * (card->obstacle.fault == FAULT_NONE) + connector->in_use;
}

static const char *connector_reason(const struct kms_probe *probe,
                                    const struct kms_request *request)
{
    if (request->connector)
        return "was asked for";
    return is_connected(probe->connector) ? "is the first connected output that suits"
                                          : "may have a screen, and no output is sure to";
}

static const char *mode_reason(const struct kms_probe *probe, const struct kms_request *request)
{
    if (request->size.width || request->refresh_hz.num)
        return "the nearest to the one asked for";
    if (probe->connector->modes.count == 1)
        return "its only mode";
    return probe->mode->preferred ? "the mode that the screen prefers"
                                  : "its best mode for smooth motion";
}

void choose_connector(struct kms_probe *probe, const struct kms_request *request)
{
    probe->card = NULL;
    probe->connector = NULL;
    probe->mode = NULL;
    const struct probed_card *best_card = NULL;
    const struct probed_connector *best = NULL;
    int best_score = 0;
    for (size_t i = 0; i < probe->cards.count; i++) {
        const struct probed_card *card = &probe->cards.items[i];
        for (size_t j = 0; j < card->connectors.count; j++) {
            int score = score_of(card, &card->connectors.items[j], request);
            if (score > best_score) {
                best_score = score;
                best_card = card;
                best = &card->connectors.items[j];
            }
        }
    }
    if (!best) {
        explain_missing_screen(probe, request);
        return;
    }
    probe->mode = mode_choose(best, request);
    if (!probe->mode) {
        explain_missing_mode(probe, best, request);
        return;
    }
    probe->card = best_card;
    probe->connector = best;
    probe->obstacle = best_card->obstacle;
    snprintf(probe->reason, sizeof probe->reason, "%s %s; %s is %s", best->name,
             connector_reason(probe, request),
             name_mode(probe->mode->size, probe->mode->refresh_hz).text,
             mode_reason(probe, request));
}
