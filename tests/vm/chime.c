/* chime SCENE [DEVICE]: plays a scene through the library, until the scene quits. */
#include <err.h>

#include "kmsprite.h"

int main(int count, char **arguments)
{
    if (count < 2)
        errx(2, "usage: chime SCENE [DEVICE]");
    struct kmsprite *player = kmsprite_create();
    if ((count > 2 && kmsprite_set_audio(player, arguments[2]) < 0) ||
        kmsprite_open_display(player, NULL) < 0 || kmsprite_load(player, arguments[1]) < 0 ||
        kmsprite_run(player) < 0)
        errx(1, "%s", kmsprite_error(player));
    kmsprite_destroy(player);
    return 0;
}
