/* Calls every function of the released header, and prints one line for each result. */
#include <inttypes.h>
#include <kmsprite.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 160,
    HEIGHT = 90
};

#define PRINT(expression) printf("%s: %d\n", #expression, (int)(expression))

static void print_pixels(struct kmsprite *player, const char *label)
{
    int stride = 0;
    const uint32_t *pixels = kmsprite_pixels(player, &stride);
    uint32_t hash = 2166136261u; /* FNV-1a */
    for (int y = 0; pixels && y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            hash = (hash ^ (pixels[y * stride + x] & 0xffffff)) * 16777619u;
    printf("pixels %s: %08" PRIx32 "\n", label, hash);
}

static void play(struct kmsprite *player, int steps, const char *label)
{
    int going_on = 0;
    for (int i = 0; i < steps; i++)
        going_on += kmsprite_step(player) == 1;
    printf("steps that returned 1: %d of %d\n", going_on, steps);
    print_pixels(player, label);
}

static void print_size(const struct kmsprite *player)
{
    int width, height;
    kmsprite_size(player, &width, &height);
    printf("scene size: %dx%d\n", width, height);
}

static void open_player(struct kmsprite *player)
{
    PRINT(kmsprite_step(player));
    PRINT(kmsprite_do(player, "add"));
    PRINT(kmsprite_open_display(player, "no-card"));
    PRINT(strstr(kmsprite_error(player), "no-card") != NULL);
    PRINT(kmsprite_open_memory(player, 0, HEIGHT));
    PRINT(kmsprite_open_memory(player, WIDTH, HEIGHT));
    PRINT(kmsprite_open_memory(player, WIDTH, HEIGHT));
    PRINT(kmsprite_pixels(player, NULL) == NULL);
    PRINT(poll(&(struct pollfd){.fd = kmsprite_fd(player), .events = POLLIN}, 1, 10000));
    print_size(player);
    play(player, 1, "of the empty scene");
}

static void use_scenes(struct kmsprite *player)
{
    static const char text[] = "[scene]\nsize = 32x18\nbackground = navy\nnot part of the scene";
    PRINT(kmsprite_load_memory(player, text, strrchr(text, '\n') - text));
    print_size(player);
    play(player, 1, "of a scene from memory");
    PRINT(kmsprite_load(player, "scenes/actions.ini"));
    play(player, 10, "of a scene from a file");
    PRINT(kmsprite_load(player, "scenes/broken.ini"));
    PRINT(strstr(kmsprite_error(player), "broken.ini:2") != NULL);
    PRINT(kmsprite_do(player, "add 5"));
    PRINT(kmsprite_do(player, "text sign 10"));
    PRINT(kmsprite_do(player, "ad 5"));
    PRINT(kmsprite_do(player, "scene scenes/next one.ini") == 0 && kmsprite_step(player) == 1);
    play(player, 10, "after the action scene");
    print_size(player);
    PRINT(kmsprite_load(player, "scenes/actions.ini"));
    PRINT(kmsprite_do(player, "count 10"));
    play(player, 10, "after the action count");
}

static struct kmsprite_sprite *use_sprites(struct kmsprite *player)
{
    static const char one_red_pixel_gif[] =
        "GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;";
    struct kmsprite_picture *ball = kmsprite_picture_load(player, "release/ball.png");
    struct kmsprite_picture *dot =
        kmsprite_picture_load_memory(player, one_red_pixel_gif, sizeof one_red_pixel_gif - 1);
    int width, height;
    kmsprite_picture_size(ball, &width, &height);
    printf("picture size: %dx%d\n", width, height);

    struct kmsprite_sprite *under = kmsprite_sprite_add(player, ball, 10, 10);
    struct kmsprite_sprite *over = kmsprite_sprite_add(player, dot, 30, 30);
    PRINT(under && over);
    play(player, 1, "with two sprites");
    kmsprite_sprite_move(under, -20, 40);
    kmsprite_sprite_remove(over);
    play(player, 1, "with one moved and one removed");

    PRINT(kmsprite_picture_load_memory(player, "text", 4) == NULL);
    PRINT(kmsprite_sprite_add(player, kmsprite_picture_load(player, "missing.png"), 0, 0) == NULL);
    kmsprite_sprite_move(NULL, 0, 0);
    kmsprite_sprite_remove(NULL);
    PRINT(strstr(kmsprite_error(player), "missing.png") != NULL);
    return under;
}

static void on_frame(struct kmsprite *player, int lag, void *sprite)
{
    static int x;
    x += 2 * (lag + 1);
    kmsprite_sprite_move(sprite, x, 20);
    if (x == 60) {
        PRINT(kmsprite_step(player));
        PRINT(kmsprite_do(player, "quit"));
    }
}

static int on_key(struct kmsprite *player, int code, void *label)
{
    (void)player;
    printf("%s: %d\n", (const char *)label, code);
    return 0;
}

static void on_timer(struct kmsprite *player, const char *name, void *label)
{
    printf("%s: %s\n", (const char *)label, name);
    PRINT(kmsprite_do(player, "add"));
}

static void use_callbacks(struct kmsprite *player, struct kmsprite_sprite *sprite)
{
    kmsprite_on_key(player, on_key, "key");
    kmsprite_on_timer(player, on_timer, "timer");
    PRINT(kmsprite_do(player, "start waiting"));
    play(player, 20, "with a timer callback");
    kmsprite_on_timer(player, NULL, NULL);

    PRINT(kmsprite_do(player, "scene scenes/broken.ini"));
    PRINT(kmsprite_run(player));
    kmsprite_on_frame(player, on_frame, sprite);
    PRINT(kmsprite_run(player));
    print_pixels(player, "after quit");
    PRINT(kmsprite_step(player));
}

int main(void)
{
    struct kmsprite *player = kmsprite_create();
    if (!player)
        return 1;
    open_player(player);
    use_scenes(player);
    use_callbacks(player, use_sprites(player));
    kmsprite_destroy(player);
    kmsprite_destroy(NULL);
    return 0;
}
