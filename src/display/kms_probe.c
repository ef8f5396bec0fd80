#include "display/kms_probe.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/text.h"
#include "display/card.h"
#include "display/choice.h"
#include "display/list_choice.h"
#include "display/mode.h"
#include "display/node.h"
#include "display/property.h"

static const char *status_name(drmModeConnection connection)
{
    if (connection == DRM_MODE_CONNECTED)
        return "connected";
    return connection == DRM_MODE_DISCONNECTED ? "disconnected" : "unknown";
}

static bool is_edid_missing(int fd, const drmModeConnector *connector)
{
    switch (connector->connector_type) {
    case DRM_MODE_CONNECTOR_HDMIA:
    case DRM_MODE_CONNECTOR_HDMIB:
    case DRM_MODE_CONNECTOR_DVID:
    case DRM_MODE_CONNECTOR_DVII:
    case DRM_MODE_CONNECTOR_DisplayPort:
        return connector->connection == DRM_MODE_CONNECTED &&
               !find_property(fd, connector->connector_id, DRM_MODE_OBJECT_CONNECTOR, "EDID").value;
    default:
        return false;
    }
}

static bool add_connector(struct probed_card *card, int fd, const drmModeConnector *found)
{
    if (!array_push(&card->connectors, (struct probed_connector){.id = found->connector_id}))
        return false;
    struct probed_connector *connector = &card->connectors.items[card->connectors.count - 1];
    const char *type = drmModeGetConnectorTypeName(found->connector_type);
    snprintf(connector->name, sizeof connector->name, "%s-%u", type ? type : "Unknown",
             found->connector_type_id);
    connector->status = status_name(found->connection);
    connector->edid_missing = is_edid_missing(fd, found);
    for (int i = 0; i < found->count_modes; i++) {
        if (!array_push(&connector->modes, mode_from_timing(&found->modes[i])))
            return false;
    }
    return true;
}

/* Skips connectors that vanish during the probe. Fails only if memory ran out. */
static bool add_connectors(struct probed_card *card, int fd)
{
    drmModeRes *resources = drmModeGetResources(fd);
    bool ok = resources || errno != ENOMEM;
    card->crtc_count = resources ? resources->count_crtcs : 0;
    for (int i = 0; ok && resources && i < resources->count_connectors; i++) {
        drmModeConnector *found = drmModeGetConnector(fd, resources->connectors[i]);
        ok = found ? add_connector(card, fd, found) : errno != ENOMEM;
        drmModeFreeConnector(found);
    }
    drmModeFreeResources(resources);
    return ok;
}

static void read_driver(struct probed_card *card, int fd)
{
    drmVersion *version = drmGetVersion(fd);
    if (version && version->name)
        snprintf(card->driver, sizeof card->driver, "%s", version->name);
    text_clean(card->driver);
    drmFreeVersion(version);
    card->atomic = drmSetClientCap(fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
}

/* Uses the caller's descriptor, because the kernel probes connectors only for the master. */
static bool read_own_card(struct probed_card *card, const struct open_card *own_card)
{
    read_driver(card, own_card->fd);
    bool ok = add_connectors(card, own_card->fd);
    for (size_t i = 0; i < card->connectors.count; i++)
        card->connectors.items[i].in_use = card->connectors.items[i].id == own_card->connector;
    return ok;
}

static bool add_card(struct kms_probe *probe, const char *path, const struct open_card *own_card)
{
    if (!array_push(&probe->cards, (struct probed_card){0}))
        return false;
    struct probed_card *card = &probe->cards.items[probe->cards.count - 1];
    snprintf(card->path, sizeof card->path, "%s", path);
    if (own_card && strcmp(path, own_card->path) == 0)
        return read_own_card(card, own_card);
    int fd = card_open(path, &card->obstacle);
    if (fd < 0) {
        card->denied = errno == EACCES || errno == EPERM;
        return true;
    }
    read_driver(card, fd);
    card->has_other_master = !card_check_master(fd, path, &card->obstacle);
    bool ok =
        add_connectors(card, fd) && (!probe->lists_planes || card_planes_read(fd, &card->planes));
    close(fd);
    return ok;
}

static bool add_every_card(struct kms_probe *probe, const struct open_card *own_card)
{
    glob_t paths;
    bool ok = node_list(&paths);
    for (size_t i = 0; ok && i < paths.gl_pathc; i++)
        ok = add_card(probe, paths.gl_pathv[i], own_card);
    globfree(&paths);
    return ok;
}

static bool add_cards(struct kms_probe *probe, const char *device, const struct open_card *own_card,
                      struct error *error)
{
    return (device ? add_card(probe, device, own_card) : add_every_card(probe, own_card)) ||
           fail_memory(error);
}

bool kms_probe_init(struct kms_probe *probe, const struct kms_request *request, struct error *error)
{
    *probe = (struct kms_probe){.lists_planes = true};
    if (!add_cards(probe, request->device, NULL, error))
        return false;
    if (is_connector_list(request->connector))
        choose_connector_list(probe, request);
    else
        choose_connector(probe, request);
    return true;
}

bool kms_probe_init_with(struct kms_probe *probe, const char *device,
                         const struct open_card *own_card, struct error *error)
{
    *probe = (struct kms_probe){0};
    return add_cards(probe, device, own_card, error);
}

void kms_probe_finish(struct kms_probe *probe)
{
    for (size_t i = 0; i < probe->cards.count; i++) {
        struct probed_card *card = &probe->cards.items[i];
        for (size_t j = 0; j < card->connectors.count; j++)
            free(card->connectors.items[j].modes.items);
        free(card->connectors.items);
        free(card->planes.items);
    }
    free(probe->cards.items);
    *probe = (struct kms_probe){0};
}
