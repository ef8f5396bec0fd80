#include "scene/scene.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/embed.h"
#include "base/monotonic.h"
#include "base/random.h"
#include "scene/includes.h"
#include "scene/scan.h"
#include "scene/sections.h"

EMBED(demo_scene, "assets/builtin/demo.ini")
EMBED(demo_ball, "assets/builtin/ball.png")

/* Refuses a scene of a later format at once, so that its new keys are not reported as unknown. */
static bool check_version(struct scene_parser *parser, const struct section *section)
{
    for (size_t i = 0; i < section->entry_count; i++) {
        const struct entry *entry = &section->entries[i];
        const char *text = strcasecmp(entry->key, "version") == 0 ? entry->value : "";
        int64_t version;
        if (scan_integer(&text, &version) && version > SCENE_FORMAT_VERSION) {
            parser_errorf(parser, &(struct section){.line = entry->line}, NULL,
                          "the scene has format version %" PRId64 ", and this kmsprite reads up to "
                          "version %d; install a newer kmsprite",
                          version, SCENE_FORMAT_VERSION);
            return false;
        }
    }
    return true;
}

static bool check_versions(struct scene_parser *parser, const struct document *document)
{
    for (size_t i = 0; i < document->sections.count; i++) {
        const struct section *section = &document->sections.items[i];
        if (strcasecmp(section->kind, "scene") == 0 && !check_version(parser, section))
            return false;
    }
    return true;
}

static void read_text(struct scene_parser *parser, struct bytes text)
{
    struct document document;
    size_t errors_before = parser->diagnostics->count;
    bool readable = includes_read(parser, text, &document);
    parser->diagnostics->sources = readable ? &parser->sources : NULL;
    if (readable && document.sections.count == 0 && parser->diagnostics->count == errors_before)
        parser_errorf(parser, &(struct section){0}, NULL,
                      "the file is empty; start it with [scene]");
    else if (readable && check_versions(parser, &document))
        sections_read(parser, &document);
    parser->diagnostics->sources = NULL;
    free(parser->sources.items);
    document_finish(&document);
}

static bool read_demo(struct scene_parser *parser, struct frame_set_request picture,
                      struct error *error)
{
    if (parser->request->sprites == 0)
        return fail_input(error, "--sprites: the demo never has fewer than 1 sprite");
    parser->file = "the demo";
    parser->demo_picture = picture;
    read_text(parser, demo_scene());
    return true;
}

static void copy_and_read_text(struct scene_parser *parser, struct bytes text)
{
    uint8_t *copy = parser_alloc(parser, text.size + 1, 1);
    if (!copy)
        return;
    parser->scene->text = (struct bytes){memcpy(copy, text.data, text.size), text.size};
    read_text(parser, text);
}

/* Errors within the scene go to the diagnostics. False if the file itself cannot be used. */
static bool read_source(struct scene_parser *parser, struct error *error)
{
    const char *path = parser->request->path;
    if (!path && !parser->request->text.data)
        return read_demo(
            parser, (struct frame_set_request){.name = "ball.png", .contents = demo_ball()}, error);

    if (parser->request->text.data) {
        copy_and_read_text(parser, parser->request->text);
        return true;
    }

    budget_notify_file(&parser->scene->budget, path);
    struct bytes file;
    if (!file_read_start(path, MAX_SCENE_BYTES + 1, &file, error))
        return false;
    bool done = true;
    if (looks_like_picture(file))
        done = read_demo(parser, (struct frame_set_request){.name = path}, error);
    else if (file.size > MAX_SCENE_BYTES)
        done = fail_input(error, "%s: over the limit of 4 MiB for a scene file; split it", path);
    else
        copy_and_read_text(parser, file);
    bytes_free(&file);
    return done;
}

static bool check_viewport(const struct scene *scene, struct rect viewport, const char *file,
                           struct error *error)
{
    const struct size size = scene->settings.size;
    const struct size reach = {viewport.x + viewport.width, viewport.y + viewport.height};
    if (size.width == 0)
        return fail_input(error,
                          "--viewport: %s has no size; add the size of the whole wall to [scene], "
                          "such as size = %dx%d",
                          file, reach.width, reach.height);
    if (reach.width > size.width || reach.height > size.height)
        return fail_input(error,
                          "--viewport: %d,%d,%dx%d needs a scene of at least %dx%d, and %s has "
                          "size = %dx%d",
                          viewport.x, viewport.y, viewport.width, viewport.height, reach.width,
                          reach.height, file, size.width, size.height);
    return true;
}

static bool load_into(struct scene *scene, const struct scene_request *request,
                      struct diagnostics *diagnostics, struct error *error)
{
    scene->first_group = -1;
    scene->effects = request->effects;
    scene->log = request->log;
    scene->budget.observer = request->observer;
    scene->budget.cancel = request->cancel;
    scene->budget.limit_bytes = request->max_memory ? request->max_memory : budget_default_limit();
    if (request->path &&
        !(scene->path = arena_strndup(&scene->arena, request->path, strlen(request->path))))
        return fail_memory(error);
    struct scene_parser parser = {.scene = scene,
                                  .request = request,
                                  .file = request->path ? request->path : "the scene",
                                  .diagnostics = diagnostics};
    if (!read_source(&parser, error))
        return false;
    if (request->sprites >= 0 && scene->first_group < 0 && diagnostics->count == 0)
        return fail_input(error, "--sprites: %s has no [sprite] section to count", parser.file);
    return rect_is_empty(request->viewport) || diagnostics->count > 0 ||
           check_viewport(scene, request->viewport, parser.file, error);
}

struct scene *scene_load(const struct scene_request *request, struct diagnostics *diagnostics)
{
    struct error error;
    struct scene *scene = calloc(1, sizeof *scene);
    if (!(scene ? load_into(scene, request, diagnostics, &error) : fail_memory(&error)))
        diagnostics_add(diagnostics, NULL, 0, error);
    if (scene) {
        scene->plan.account = &scene->budget.used_bytes;
        scene->budget.observer = (struct file_observer){0};
        scene->budget.cancel = (struct cancel){0};
        scene->action_file = NULL;
    }
    if (diagnostics->count == 0)
        return scene;
    scene_destroy(scene);
    return NULL;
}

struct scene *scene_open(const struct scene_request *request, struct error *error)
{
    struct diagnostics diagnostics = {0};
    struct scene *scene = scene_load(request, &diagnostics);
    if (!scene)
        *error = diagnostics_summary(&diagnostics);
    diagnostics_finish(&diagnostics);
    return scene;
}

uint64_t scene_fresh_seed(void)
{
    return mix_bits(monotonic_ns()) ^ time(NULL);
}

struct scene *scene_open_empty(struct scene_request request, struct error *error)
{
    static const char text[] = "[scene]";
    request.text = (struct bytes){(const uint8_t *)text, strlen(text)};
    request.sprites = -1;
    request.viewport = (struct rect){0};
    return scene_open(&request, error);
}

void scene_destroy(struct scene *scene)
{
    if (!scene)
        return;
    sections_finish(&scene->names);
    for (size_t i = 0; i < scene->derived_frame_sets.count; i++)
        frame_set_finish(scene->derived_frame_sets.items[i]);
    free(scene->derived_frame_sets.items);
    text_cache_finish(&scene->text_cache);
    free(scene->names.sorted.items);
    free(scene->included_texts.items);
    arena_finish(&scene->arena);
    free(scene);
}
