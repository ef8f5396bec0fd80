/* [sound NAME] */
#include "audio/sound_file.h"
#include "scene/section_type.h"

struct fields {
    const char *file;
    fixed volume;
    bool loops;
};

static const struct key keys[] = {
    {"file", parse_file_name, offsetof(struct fields, file)},
    {"volume", parse_volume, offsetof(struct fields, volume)},
    {"loop", parse_switch, offsetof(struct fields, loops)},
    {0},
};

static void read_sound(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    struct fields fields = {.volume = FIXED_ONE};
    read_keys(parser, section, (struct key_table[]){{keys, &fields}, {0}});
    if (!require_key(parser, section, "file", "chime.wav") || !fields.file)
        return;

    char path[PATH_MAX];
    struct error error;
    struct scene *scene = parser->scene;
    const struct sound_request request = {path, fields.loops, parser->request->plays_sound,
                                          scene->log};
    struct sound **sound = self->data;
    if (!path_resolve(parser_file_of(parser, section, "file"), fields.file, path, &error) ||
        !(*sound = sound_load(&request, &scene->budget, &error)))
        parser_add_error(parser, section, "file", error);
    parser->sounds[self->index] =
        (struct voice_plan){.sound = *sound, .volume = fields.volume, .loops = fields.loops};
    scene->plan.has_sound = true;
}

static void finish_sound(void *data)
{
    sound_unref(*(struct sound **)data);
}

const struct section_type sound_section = {
    .name = "sound",
    .space = NAMES_SOUND,
    .data_size = sizeof(struct sound *),
    .read = read_sound,
    .finish = finish_sound,
};
