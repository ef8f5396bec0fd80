#include "display/survey.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/text.h"
#include "display/card.h"
#include "display/choice.h"
#include "display/mode.h"
#include "display/node.h"

static const char *status_name(drmModeConnection connection)
{
    if (connection == DRM_MODE_CONNECTED)
        return "connected";
    return connection == DRM_MODE_DISCONNECTED ? "disconnected" : "unknown";
}

static bool add_connector(struct survey_card *card, const drmModeConnector *found)
{
    if (!array_push(&card->connectors, (struct survey_connector){.id = found->connector_id}))
        return false;
    struct survey_connector *connector = &card->connectors.items[card->connectors.count - 1];
    const char *type = drmModeGetConnectorTypeName(found->connector_type);
    snprintf(connector->name, sizeof connector->name, "%s-%u", type ? type : "Unknown",
             found->connector_type_id);
    connector->status = status_name(found->connection);
    for (int i = 0; i < found->count_modes; i++) {
        if (!array_push(&connector->modes, mode_from_timing(&found->modes[i])))
            return false;
    }
    return true;
}

/* What is unplugged while we look is left out. Only a lack of memory is a failure. */
static bool add_connectors(struct survey_card *card, int fd)
{
    drmModeRes *resources = drmModeGetResources(fd);
    bool ok = resources || errno != ENOMEM;
    for (int i = 0; ok && resources && i < resources->count_connectors; i++) {
        drmModeConnector *found = drmModeGetConnector(fd, resources->connectors[i]);
        ok = found ? add_connector(card, found) : errno != ENOMEM;
        drmModeFreeConnector(found);
    }
    drmModeFreeResources(resources);
    return ok;
}

static void read_driver(struct survey_card *card, int fd)
{
    drmVersion *version = drmGetVersion(fd);
    if (version && version->name)
        snprintf(card->driver, sizeof card->driver, "%s", version->name);
    text_clean(card->driver);
    drmFreeVersion(version);
    card->atomic = drmSetClientCap(fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
}

/* Through the tenant's own descriptor, as only the master may have connectors probed. */
static bool read_own_card(struct survey_card *card, const struct survey_tenant *tenant)
{
    read_driver(card, tenant->fd);
    bool ok = add_connectors(card, tenant->fd);
    for (size_t i = 0; i < card->connectors.count; i++)
        card->connectors.items[i].ours = card->connectors.items[i].id == tenant->connector;
    return ok;
}

static bool add_card(struct survey *survey, const char *path, const struct survey_tenant *tenant)
{
    if (!array_push(&survey->cards, (struct survey_card){0}))
        return false;
    struct survey_card *card = &survey->cards.items[survey->cards.count - 1];
    snprintf(card->path, sizeof card->path, "%s", path);
    if (tenant && strcmp(path, tenant->path) == 0)
        return read_own_card(card, tenant);
    int fd = card_open(path, &card->obstacle);
    if (fd < 0) {
        card->denied = errno == EACCES || errno == EPERM;
        return true;
    }
    read_driver(card, fd);
    card->held = !card_check_master(fd, path, &card->obstacle);
    bool ok = add_connectors(card, fd);
    close(fd);
    return ok;
}

static bool add_every_card(struct survey *survey, const struct survey_tenant *tenant)
{
    glob_t paths;
    bool ok = node_list(&paths);
    for (size_t i = 0; ok && i < paths.gl_pathc; i++)
        ok = add_card(survey, paths.gl_pathv[i], tenant);
    globfree(&paths);
    return ok;
}

bool survey_init(struct survey *survey, const struct kms_request *request, struct error *error)
{
    return survey_init_as(survey, request, NULL, error);
}

bool survey_init_as(struct survey *survey, const struct kms_request *request,
                    const struct survey_tenant *tenant, struct error *error)
{
    *survey = (struct survey){0};
    if (!(request->device ? add_card(survey, request->device, tenant)
                          : add_every_card(survey, tenant)))
        return fail_memory(error);
    choose_output(survey, request);
    return true;
}

void survey_finish(struct survey *survey)
{
    for (size_t i = 0; i < survey->cards.count; i++) {
        struct survey_card *card = &survey->cards.items[i];
        for (size_t j = 0; j < card->connectors.count; j++)
            free(card->connectors.items[j].modes.items);
        free(card->connectors.items);
    }
    free(survey->cards.items);
    *survey = (struct survey){0};
}
