#include "player/events.h"

#include <stdlib.h>

#include "player/report.h"

static bool needs_lines(const struct event_listeners *listeners)
{
    return listeners->lines.write || watchers_count(listeners->watchers) > 0;
}

bool events_have_listener(const struct event_listeners *listeners)
{
    return listeners->callback || needs_lines(listeners);
}

static json_t *event_to_json(const struct player_event *event)
{
    json_t *time = json_quotient(event->scene_time, FLICKS_PER_MS);
    if (event->kind == PLAYER_EVENT_EMIT)
        return json_pack("{ss ss so}", "event", "emit", "text", event->text, "scene_ms", time);
    if (event->kind == PLAYER_EVENT_VARIABLE)
        return json_pack("{ss ss ss so}", "event", "variable", "name", event->name, "value",
                         event->text, "scene_ms", time);
    return json_pack("{ss so so}", "event", "scene", "scene",
                     *event->text ? json_clean_text(event->text) : json_null(), "scene_ms", time);
}

static bool send_line(const struct event_listeners *listeners, const struct player_event *event)
{
    json_t *json = event_to_json(event);
    char *line = json_dumps(json, JSON_STYLE);
    json_decref(json);
    if (!line)
        return false;
    if (listeners->lines.write)
        listeners->lines.write(listeners->lines.context, line);
    if (listeners->watchers)
        watchers_write(listeners->watchers, line);
    free(line);
    return true;
}

bool events_send(const struct event_listeners *listeners, const struct player_event *event)
{
    bool done = !needs_lines(listeners) || send_line(listeners, event);
    if (listeners->callback)
        listeners->callback(listeners->context, event);
    return done;
}
