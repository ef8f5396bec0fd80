/*
 * Catch the ball: 4 and 6 on the keypad move the bat, and Esc quits.
 *
 *     cc catch.c $(pkg-config --cflags --libs kmsprite) -o catch && ./catch ball.png
 */
#include <kmsprite.h>
#include <linux/input-event-codes.h>
#include <stdio.h>

static const char scene[] = "[scene]\nsize = 640x480\nbackground = midnightblue\n"
                            "[text score]\ntext = 0\nfont-size = 64\nanchor = top\n";

struct game {
    struct kmsprite_sprite *ball, *bat;
    int ball_x, ball_y, bat_x, score;
};

static void on_frame(struct kmsprite *player, int lag, void *data)
{
    struct game *game = data;
    game->ball_y += (4 + game->score) * (lag + 1);
    if (game->ball_y > 360) {
        char action[32];
        game->score = game->ball_x == game->bat_x ? game->score + 1 : 0;
        snprintf(action, sizeof action, "text score %d", game->score);
        kmsprite_do(player, action);
        kmsprite_sprite_set_tint(game->bat, game->score > 0 ? 0x80ff80 : 0xff8080);
        game->ball_x = (game->ball_x + 64 * (3 + game->score % 5)) % 640;
        game->ball_y = -64;
    }
    kmsprite_sprite_move(game->ball, game->ball_x, game->ball_y);
    kmsprite_sprite_set_angle(game->ball, 2 * game->ball_y);
}

static int on_key(struct kmsprite *player, int code, void *data)
{
    (void)player;
    struct game *game = data;
    int step = code == KEY_KP4 ? -64 : code == KEY_KP6 ? 64 : 0;
    game->bat_x = (game->bat_x + step + 640) % 640;
    kmsprite_sprite_move(game->bat, game->bat_x, 416);
    return step != 0;
}

int main(int count, char **arguments)
{
    struct game game = {0};
    struct kmsprite *player = kmsprite_create();
    if (player && kmsprite_open_display(player, NULL) == 0 &&
        kmsprite_load_memory(player, scene, sizeof scene - 1) == 0) {
        struct kmsprite_picture *picture =
            kmsprite_picture_load(player, count > 1 ? arguments[1] : "ball.png");
        game.ball = kmsprite_sprite_add(player, picture, 0, 0);
        game.bat = kmsprite_sprite_add(player, picture, 0, 416);
        kmsprite_sprite_set_scale(game.bat, 1, 0.75);
        kmsprite_on_frame(player, on_frame, &game);
        kmsprite_on_key(player, on_key, &game);
    }
    int failed = !game.ball || !game.bat || kmsprite_run(player) != 0;
    if (failed)
        fprintf(stderr, "%s\n", kmsprite_error(player));
    kmsprite_destroy(player);
    return failed;
}
