/* Opens the display through the released header, and prints the keys that its callback gets. */
#include <kmsprite.h>
#include <linux/input-event-codes.h>
#include <stdio.h>

/* It keeps Q, which would otherwise quit. */
static int on_key(struct kmsprite *player, int code, void *data)
{
    (void)player;
    fprintf(data, "key %d\n", code);
    return code == KEY_Q;
}

int main(void)
{
    struct kmsprite *player = kmsprite_create();
    if (!player || kmsprite_open_display(player, NULL) != 0)
        return 1;
    int width, height;
    kmsprite_size(player, &width, &height);
    printf("size %dx%d\n", width, height);
    kmsprite_on_key(player, on_key, stdout);
    printf("run %d\n", kmsprite_run(player));
    kmsprite_destroy(player);
    return 0;
}
