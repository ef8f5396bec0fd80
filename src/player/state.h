/* The inside of the player, for the files that make it up. */
#pragma once

#include "player/error_banner.h"
#include "player/frame_stats.h"
#include "player/hud.h"
#include "player/keymap.h"
#include "player/player.h"
#include "player/stagehand.h"
#include "render/renderer.h"

struct player {
    struct player_setup setup;
    int64_t stop_at_ns; /* or NEVER */
    int epoll_fd;
    bool interrupted;

    /* timeline.c */
    flicks clock_time;     /* of the player's clock, which goes on from show to show */
    flicks start_time;     /* the reading at which this show began; NEVER until it has */
    int64_t dark_since_ns; /* when the display went off; and the reading then */
    flicks dark_since;
    size_t next_cue;
    bool in_event; /* the world is in the middle of advancing, and must not be told to again */

    /* shows.c */
    struct show show;
    char path[PATH_MAX], next_path[PATH_MAX]; /* empty for the demo */
    struct stagehand stagehand;
    int64_t loads_wanted, loads_begun;
    bool refit_wanted, refitting; /* the same scene, laid out for another screen */

    /* screen.c; the renderer is NULL while the display is off */
    struct renderer *renderer;
    struct render_setup rendering;
    struct render_stats render_stats;
    struct pacer pacer;
    int64_t screen_changes;
    bool blank, away;

    /* frame.c */
    struct draw_list list;
    struct hud hud;
    struct error_banner banner;
    flicks last_drawn;
    enum hud_mode hud_mode;
    bool restless; /* a hook wants every frame */
    struct frame_stats stats;

    /* hands.c */
    struct keymap keymap;
    struct pointer pointer;
};

/* A display with no descriptor makes nobody wait, and has a clock that only its frames move. */
static inline bool player_is_live(const struct player *player)
{
    return player->setup.display->fd >= 0;
}

/* player.c */
void player_stop(struct player *player);
bool player_is_stopping(const struct player *player);
/* Sleeps until there is something to do, or until that time; a past time only looks. */
bool player_sleep(struct player *player, int64_t until_ns, struct error *error);

/* timeline.c */
int64_t timeline_refresh_now(const struct player *player);
bool timeline_advance(struct player *player, flicks clock_time, struct error *error);
/* Brings the world of a live player up to this moment, without asking for a frame. */
void timeline_catch_up(struct player *player);

/* While the display is off: when the world next needs to be caught up, or NEVER. */
int64_t timeline_next_event_ns(const struct player *player);

/* shows.c */
struct show_order shows_order(struct player *player, const char *path);
/* Asks for a scene file to be played; NULL for the present one, afresh. */
void shows_want(struct player *player, const char *path);
/* A live player starts and ends loads here, and another loads at once. */
void shows_tend(struct player *player);
bool shows_load_now(struct player *player, struct error *error);
/* The HUD that the setup or else the scene asks for. */
enum hud_mode shows_hud_mode(const struct player *player);

/* screen.c */
/* Follows the display's state: gets ready to draw, or lets time go on in the dark. */
bool screen_follow(struct player *player, struct error *error);
/* Gets ready to draw another scene. On failure nothing has changed. */
bool screen_prepare(struct player *player, const struct scene *scene, struct error *error);
bool screen_take_events(struct player *player, struct error *error);
void screen_set_blank(struct player *player, bool blank);

/* frame.c */
/* Draws the next frame if that is due. *next_ns gets when one will be, or NEVER. */
bool frame_tend(struct player *player, int64_t *next_ns, struct error *error);
/* Draws what is on screen once more, into memory that can be handed on. -1 on failure. */
int frame_capture(struct player *player, struct surface *frame, struct error *error);
void frame_release(int fd, const struct surface *frame);

/* deeds.c */
bool deeds_perform(void *player, const struct action *action);
void deeds_note_timer(void *context, const char *name);
bool deeds_act(struct player *player, const struct action *action, struct error *error);
void deeds_serve_remote(struct player *player);

/* hands.c */
void hands_take_input(struct player *player);
