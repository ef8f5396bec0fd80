/* [image NAME] */
#include "scene/loader.h"

static const struct key keys[] = {
    {"file", parse_file_name, offsetof(struct reel_request, name)},
    {0},
};

void read_image_section(struct loader *loader, const struct section *section, size_t index)
{
    struct reel_request request = {.holder = loader->file};
    read_keys(loader, section, (struct key_table[]){{keys, &request}, {0}});
    if (!need_key(loader, section, "file", "logo.png") || !request.name)
        return;

    struct reel *reel = &loader->scene->reels[index];
    bool in_demo = loader->demo_picture.name;
    struct error error;
    if (reel_load(reel, in_demo ? &loader->demo_picture : &request, &loader->scene->budget, &error))
        return;
    reel_finish(reel);
    *reel = (struct reel){0};
    if (in_demo)
        mistakes_add(loader->mistakes, NULL, 0, error);
    else
        blame(loader, section, "file", error);
}
