#include "random_scene.h"

#include <stdio.h>

enum {
    CONTAINERS = 3, /* the first layers by name, which are the last in the file */
    LAYERS = 9,
};

static void write_maybe(FILE *file, struct random *random, int one_in, const char *line)
{
    if (random_between(random, 1, one_in) == 1)
        fputs(line, file);
}

static void write_common_keys(FILE *file, struct random *random, int parents)
{
    int parent = random_between(random, -1, parents - 1);
    if (parent >= 0)
        fprintf(file, "|parent = l%d", parent);
    write_maybe(file, random, 2, PICK(random, "|anchor = center", "|anchor = bottom-right"));
    write_maybe(file, random, 2, PICK(random, "|position = 9, -7", "|position = -20.3, 4.5"));
    write_maybe(file, random, 3, PICK(random, "|scale = 2", "|scale = 0.3", "|scale = 1.5, 0.8"));
    write_maybe(file, random, 4, PICK(random, "|angle = 90", "|angle = -17", "|angle = 0..360"));
    write_maybe(file, random, 6, PICK(random, "|spin = 100/3", "|spin = -200..200"));
    write_maybe(file, random, 4, PICK(random, "|pivot = top-left", "|pivot = 3.5, 40"));
    write_maybe(file, random, 4, PICK(random, "|flip = x", "|flip = both", "|flip = auto"));
    write_maybe(file, random, 5, PICK(random, "|blend = add", "|blend = multiply"));
    write_maybe(file, random, 5, PICK(random, "|subpixel = on", "|subpixel = off"));
    write_maybe(file, random, 4, PICK(random, "|filter = nearest", "|filter = smooth"));
    write_maybe(file, random, 4, PICK(random, "|opacity = 60%", "|tint = #ff8040"));
    write_maybe(file, random, 3, "|fade-in = 300ms|fade-out = 170ms");
}

static void write_layer(FILE *file, struct random *random, int number)
{
    static const char *const kinds[][3] = {
        {"sprite", "|image = ball|count = 3", "|speed = 10..90"},
        {"sprite", "|image = ball|on-end = burst l3 2", "|velocity = -70, 9|edge = remove"},
        {"sprite", "|image = ball|count = 2", "|speed = 40|edge = wrap|area = 5, 5, 70x50"},
        {"text", "|text = Ag 12", "|velocity = -40, 0|area = 10, 0, 60x40"},
        {"button", "|text = Go|do = none", "|size = 25x19"},
        {"map", "|file = ../../tests/unit/everything/map.tmx|size = 45x33", "|velocity = 13, 0"},
    };
    if (number < CONTAINERS) {
        fprintf(file, "|[container l%d]", number);
        write_maybe(file, random, 2, PICK(random, "|size = 101x61", "|size = 80x80"));
        write_maybe(file, random, 2, "|clip = on");
    } else if (number == CONTAINERS) {
        fprintf(file, "|[emitter l%d]|image = ball|speed = 20..60|life = 400ms", number);
        write_maybe(file, random, 3, "|rate = 7");
    } else {
        const char *const *kind = kinds[random_between(random, 0, COUNT_OF(kinds) - 1)];
        fprintf(file, "|[%s l%d]%s", kind[0], number, kind[1]);
        write_maybe(file, random, 2, kind[2]);
    }
    write_common_keys(file, random, number < CONTAINERS ? number : CONTAINERS);
}

static void write_events(FILE *file, struct random *random, int number)
{
    fprintf(file, "|[tween t%d]|layer = l%d|time = 450ms|", number,
            (int)random_between(random, 0, LAYERS - 1));
    fputs(PICK(random, "position = -30, 0 -> 20, 11", "scale = 0 -> 2", "angle = 0 -> 90",
               "opacity = 0 -> 1"),
          file);
    write_maybe(file, random, 3, "|loop = pingpong");
    fprintf(file, "|[timer timer%d]|every = %d/7s|do = ", number,
            (int)random_between(random, 2, 9));
    int layer = random_between(random, 0, LAYERS - 1);
    if (number == 0)
        fprintf(file, "move l%d 12, 8 200ms|do = burst l%d 3", layer, CONTAINERS);
    else
        fprintf(file, "toggle l%d", layer);
}

char *random_layer_scene(uint64_t seed)
{
    struct random random = {seed};
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fputs("[scene]|size = 160x96|background = #345|[image ball]|file = ball.png|size = 21x14",
          file);
    for (int i = LAYERS - 1; i >= 0; i--)
        write_layer(file, &random, i);
    for (int i = 0; i < 3; i++)
        write_events(file, &random, i);
    fclose(file);
    return text;
}
