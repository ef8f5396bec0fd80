#include "display/kms.h"

#include "display/kms_display.h"
#include "display/list_choice.h"

/* `displays` must be empty, and is so again on failure. */
static bool create_displays(struct display_list *displays, int count,
                            const struct connector_list *connectors,
                            const struct kms_request *request, const struct log *log,
                            struct error *error)
{
    struct shared_card *card = shared_card_create(connectors, error);
    if (!card)
        return false;
    for (; displays->count < count; displays->count++) {
        struct display *display = kms_display_create_on(card, displays->count, request, log, error);
        if (!display)
            break;
        displays->items[displays->count] = display;
    }
    shared_card_release(card);
    if (displays->count == count)
        return true;
    for (int i = 0; i < displays->count; i++)
        displays->items[i]->ops->destroy(displays->items[i]);
    *displays = (struct display_list){0};
    return false;
}

struct display *kms_display_create(const struct kms_request *request, const struct log *log,
                                   struct error *error)
{
    struct display_list displays = {0};
    create_displays(&displays, 1, &(struct connector_list){0}, request, log, error);
    return displays.items[0];
}

/* Fails if the run can neither start nor wait. Fills in the names for which "all" stands. */
static bool probe_list(struct connector_list *connectors, const struct kms_request *request,
                       struct error *error)
{
    struct kms_probe probe;
    bool ok = kms_probe_init(&probe, request, error);
    if (ok && probe.obstacle.fault && !request->wait_for_display) {
        *error = probe.obstacle;
        ok = false;
    }
    if (ok && connectors->is_all)
        name_all_connectors(connectors, &probe);
    kms_probe_finish(&probe);
    return ok;
}

bool kms_displays_create(struct display_list *displays, const struct kms_request *request,
                         const struct log *log, struct error *error)
{
    *displays = (struct display_list){0};
    struct connector_list connectors = {0};
    if (!is_connector_list(request->connector))
        return create_displays(displays, 1, &connectors, request, log, error);
    return connector_list_parse(&connectors, request->connector, error) &&
           probe_list(&connectors, request, error) &&
           create_displays(displays, connectors.count > 0 ? connectors.count : MAX_DISPLAYS,
                           &connectors, request, log, error);
}
