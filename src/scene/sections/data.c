/* [data NAME] */
#include <string.h>

#include "base/hash.h"
#include "data/data_file.h"
#include "scene/live_options.h"
#include "scene/section_type.h"

struct fields {
    const char *file;
    int header;
};

static bool parse_header(const char *text, void *value, struct error *error)
{
    return parse_int(text, 1, MAX_HEADER_ROW, value, error);
}

static const struct key keys[] = {
    {"file", parse_file_name, offsetof(struct fields, file)},
    {"header", parse_header, offsetof(struct fields, header)},
    ACTIONS_KEY("on-change"),
    {0},
};

static bool load(struct data_source *source, struct budget *budget, struct error *error)
{
    struct bytes file;
    budget_notify_watched_file(budget, source->path);
    if (!data_file_read(source->path, &file, budget, error))
        return false;
    source->file_hash = hash_bytes(0, file.data, file.size);
    source->tree = data_file_parse(source->path, file, source->header, budget, error);
    budget_release_file(budget, &file);
    if (!source->tree)
        return false;
    budget->used_bytes += source->tree->bytes;
    source->plan.first_root = &source->tree->root;
    return true;
}

static void read_data(struct scene_parser *parser, const struct section *section,
                      const struct name *self)
{
    struct scene *scene = parser->scene;
    struct fields fields = {0};
    provider_options_init(parser, self, &data_provider_ops);
    read_keys(parser, section, (struct key_table[]){{keys, &fields}, {0}});
    if (!require_key(parser, section, "file", "menu.csv") || !fields.file)
        return;

    char path[PATH_MAX];
    struct error error;
    if (!path_resolve(parser_file_of(parser, section, "file"), fields.file, path, &error)) {
        parser_add_error(parser, section, "file", error);
        return;
    }
    struct data_source *source = self->data;
    if (!(source->path = arena_strndup(&scene->arena, path, strlen(path)))) {
        parser_out_of_memory(parser);
        return;
    }
    source->header = fields.header;
    source->provider = self->index;
    source->next = scene->data_sources;
    scene->data_sources = source;
    /* A player reads the file again as the scene starts, and logs what is wrong with it. */
    if (!load(source, &scene->budget, &error) &&
        (!parser->request->allows_broken_data || !cancel_check(scene->budget.cancel, &error)))
        parser_add_error(parser, section, "file", error);
}

static void finish_data(void *data)
{
    data_tree_unref(((struct data_source *)data)->tree);
}

const struct section_type data_section = {
    .name = "data",
    .space = NAMES_PROVIDER,
    .data_size = sizeof(struct data_source),
    .read = read_data,
    .link = provider_options_link,
    .finish = finish_data,
};
