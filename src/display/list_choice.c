#include "display/list_choice.h"

#include <string.h>
#include <strings.h>

#include "display/choice.h"

static int count_with_status(const struct probed_card *card, const char *status)
{
    int count = 0;
    for (size_t i = 0; i < card->connectors.count; i++)
        count += strcmp(card->connectors.items[i].status, status) == 0;
    return count;
}

/* The first card with the most screens, or NULL if no card has a connector. */
static const struct probed_card *card_for_all(const struct kms_probe *probe)
{
    const struct probed_card *best = NULL;
    for (size_t i = 0; i < probe->cards.count; i++) {
        const struct probed_card *card = &probe->cards.items[i];
        if (card->connectors.count > 0 &&
            (!best || count_with_status(card, "connected") > count_with_status(best, "connected")))
            best = card;
    }
    return best;
}

/* Connectors with a screen come first to the limited places. One that cannot detect a screen, such
 * as composite, counts only on a card that has no other kind. */
void name_all_connectors(struct connector_list *list, const struct kms_probe *probe)
{
    *list = (struct connector_list){.is_all = true};
    const struct probed_card *card = card_for_all(probe);
    if (!card)
        return;
    const bool can_detect = count_with_status(card, "unknown") < (int)card->connectors.count;
    int spare_places = MAX_DISPLAYS - count_with_status(card, "connected");
    for (size_t i = 0; i < card->connectors.count && list->count < MAX_DISPLAYS; i++) {
        const struct probed_connector *connector = &card->connectors.items[i];
        if (can_detect && strcmp(connector->status, "unknown") == 0)
            continue;
        if (strcmp(connector->status, "connected") == 0 || spare_places-- > 0)
            memcpy(list->names[list->count++], connector->name, sizeof connector->name);
    }
}

static bool has_connector(const struct probed_card *card, const char *name)
{
    for (size_t i = 0; i < card->connectors.count; i++) {
        if (strcasecmp(card->connectors.items[i].name, name) == 0)
            return true;
    }
    return false;
}

static bool check_one_card(struct kms_probe *probe, const struct connector_list *list)
{
    int crtcs_needed = 0;
    for (int i = 0; i < list->count; i++) {
        if (!has_connector(probe->card, list->names[i]))
            return fail_input(&probe->obstacle,
                              "%s is not on %s, as %s is; give --connector outputs of one card",
                              list->names[i], probe->card->path, probe->connector->name);
        crtcs_needed += !list->is_all || probe->outputs[i].mode;
    }
    return crtcs_needed <= probe->card->crtc_count ||
           fail_input(&probe->obstacle,
                      "%s has too few CRTCs for %d screens: it can drive %d at once; name fewer "
                      "with --connector",
                      probe->card->path, crtcs_needed, probe->card->crtc_count);
}

static void choose_named(struct kms_probe *probe, const struct kms_request *request,
                         const char *name)
{
    struct kms_request one = *request;
    one.connector = name;
    choose_connector(probe, &one);
}

void choose_connector_list(struct kms_probe *probe, const struct kms_request *request)
{
    struct connector_list list;
    if (!connector_list_parse(&list, request->connector, &probe->obstacle))
        return;
    if (list.is_all)
        name_all_connectors(&list, probe);

    const char *first = NULL; /* that has a screen */
    for (int i = 0; i < list.count; i++) {
        choose_named(probe, request, list.names[i]);
        if (probe->obstacle.fault == FAULT_INPUT) {
            probe->output_count = 0;
            return;
        }
        struct probed_output *output = &probe->outputs[probe->output_count++];
        memcpy(output->name, probe->mode ? probe->connector->name : list.names[i],
               sizeof output->name);
        output->mode = probe->mode;
        if (!first && probe->mode)
            first = list.names[i];
    }
    choose_named(probe, request, first || list.is_all ? first : list.names[0]);
    if (first)
        check_one_card(probe, &list);
}
