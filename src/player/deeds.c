/* The actions that reach outside the world, and the callers who give actions. */
#include <stdlib.h>

#include "player/report.h"
#include "player/state.h"
#include "scene/actions.h"

bool deeds_perform(void *context, const struct action *action)
{
    struct player *player = context;
    switch (action->kind) {
    case ACTION_HUD:
        player->hud_mode =
            action->amount == HUD_NEXT ? (player->hud_mode + 1) % HUD_NEXT : action->amount;
        return true;
    case ACTION_BLANK:
        screen_set_blank(player, action->amount);
        return true;
    case ACTION_SCENE:
    case ACTION_RELOAD:
        shows_want(player, action->path);
        return player_is_live(player);
    case ACTION_QUIT:
        player_stop(player);
        return false;
    default:
        return true;
    }
}

void deeds_note_timer(void *context, const char *name)
{
    struct player *player = context;
    const struct player_hooks *hooks = &player->setup.hooks;
    player->in_event = true;
    if (hooks->note_timer)
        hooks->note_timer(hooks->context, name);
    player->in_event = false;
}

static bool tell_status(const struct player *player, struct error *error)
{
    json_t *report = player_report(player);
    char *line = json_dumps(report, JSON_STYLE);
    const struct log *answers = &player->setup.reply_sink.answers;
    bool done = line || fail_memory(error);
    if (done)
        answers->write(answers->context, line);
    free(line);
    json_decref(report);
    return done;
}

static bool save_screenshot(struct player *player, const char *path, struct error *error)
{
    struct surface frame;
    int fd = frame_capture(player, &frame, error);
    if (fd < 0)
        return false;
    bool done = player->setup.reply_sink.save_screenshot(path, &frame, error);
    frame_release(fd, &frame);
    return done;
}

bool deeds_act(struct player *player, const struct action *action, struct error *error)
{
    bool answers = action->kind == ACTION_STATUS || action->kind == ACTION_SCREENSHOT;
    if (answers && !player->setup.reply_sink.save_screenshot)
        return fail_input(error, "status and screenshot are for `kmsprite ctl` and --do");
    if (action->kind == ACTION_STATUS)
        return tell_status(player, error);
    if (action->kind == ACTION_SCREENSHOT)
        return save_screenshot(player, action->path, error);
    player_request_frame(player);
    return world_act(player->show.world, action) ||
           fail_system(error, "there is no memory for that many sprites");
}

bool player_do(struct player *player, const char *action, struct error *error)
{
    struct action parsed = {0};
    timeline_catch_up(player);
    bool done = action_parse(player->show.scene, action, FROM_CALLER, &parsed, error) &&
                deeds_act(player, &parsed, error);
    action_release(&parsed);
    return done;
}

/* The player hands over pixels, and leaves files to the caller and the caller's rights. */
static bool send_screenshot(struct player *player, struct client *client, struct error *error)
{
    struct surface frame;
    int fd = frame_capture(player, &frame, error);
    if (fd < 0)
        return false;
    client_reply(client,
                 json_pack("{si si}", "width", frame.size.width, "height", frame.size.height), fd);
    frame_release(fd, &frame);
    return true;
}

static bool serve(struct player *player, struct client *client, const struct action *action,
                  struct error *error)
{
    timeline_catch_up(player);
    if (action->kind == ACTION_SCREENSHOT)
        return send_screenshot(player, client, error);
    json_t *answer = NULL;
    if (action->kind == ACTION_STATUS && !(answer = player_report(player)))
        return fail_memory(error);

    int64_t loads_before = player->loads_wanted;
    if (!answer && !deeds_act(player, action, error))
        return false;
    if (player->loads_wanted > loads_before)
        client_wait_for_load(client, player->loads_wanted);
    else
        client_reply(client, answer, -1);
    return true;
}

void deeds_serve_remote(struct player *player)
{
    const char *text;
    struct client *client = control_socket_next(player->setup.control, &text);
    if (!client)
        return;
    struct action action = {0};
    struct error error;
    if (!action_parse(player->show.scene, text, FROM_CALLER, &action, &error) ||
        !serve(player, client, &action, &error))
        client_reply_error(client, &error);
    action_release(&action);
}
