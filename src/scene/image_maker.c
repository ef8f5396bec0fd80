#include "scene/image_maker.h"

#include <stdlib.h>

#include "scene/confinement.h"
#include "scene/content_job.h"

struct loaded_set {
    struct frame_set frames;
    struct size size; /* that was asked for */
    struct loaded_set *next;
};

struct loaded_image {
    struct image_content content;
    struct loaded_set *sets;
    struct arena arena;
};

static void destroy(struct content *content)
{
    struct loaded_image *image = (struct loaded_image *)content;
    for (struct loaded_set *set = image->sets; set; set = set->next)
        frame_set_finish(&set->frames);
    arena_finish(&image->arena);
    free(image);
}

static const struct frame_set *load_set(struct loaded_image *image,
                                        const struct frame_set_request *request,
                                        struct budget *budget, struct error *error)
{
    struct loaded_set *set = arena_alloc(&image->arena, 1, sizeof *set);
    if (!set) {
        (void)fail_memory(error);
        return NULL;
    }
    *set = (struct loaded_set){.size = request->size, .next = image->sets};
    image->sets = set;
    return frame_set_load(&set->frames, request, budget, error) ? &set->frames : NULL;
}

/* Uses of one size share their pictures, unless one needs the other sheets of a multi-pack. */
static const struct frame_set *frames_for(struct loaded_image *image,
                                          struct frame_set_request request,
                                          const struct image_maker_use *use, struct budget *budget,
                                          struct error *error)
{
    request.size = use->size;
    const struct frame_set *frames = NULL;
    for (const struct loaded_set *set = image->sets; set; set = set->next)
        if (size_equal(set->size, use->size))
            frames = &set->frames; /* the oldest has only its own sheet */
    if (!frames && !(frames = load_set(image, &request, budget, error)))
        return NULL;
    request.whole_pack = frames_need_whole_pack(frames, use->choice.frames);
    return request.whole_pack ? load_set(image, &request, budget, error) : frames;
}

static bool load(struct loaded_image *image, const struct image_maker *maker, struct bytes name,
                 struct content_job *job, struct error *error)
{
    struct budget *budget = &job->budget;
    if (name.size > 0 && name.data[0] == '\0')
        return fail_input(error, "%s", (const char *)name.data + 1);
    char path[PATH_MAX];
    if (!path_resolve(maker->plan.relative_to, (const char *)name.data, path, error))
        return false;
    if (!template_constant(maker->plan.file) &&
        !confinement_check_live_path(job->scene->confinement, path, error))
        return false;
    struct frame_set_request request = maker->request;
    request.name = path;
    struct image_frames *uses = arena_alloc(&image->arena, maker->use_count, sizeof *uses);
    if (!uses)
        return fail_memory(error);
    image->content.uses = uses;
    for (const struct image_maker_use *use = maker->uses; use; use = use->next) {
        const struct frame_set *frames = frames_for(image, request, use, budget, error);
        struct image_frames *result = &uses[use->use.index];
        if (!frames || !frames_animate(frames, maker->name, &use->choice, &image->arena, budget,
                                       &result->animation, error))
            return false;
        result->pictures = frames->pictures.items;
        result->picture_count = frames->pictures.count;
        result->size = frames->size;
    }
    return true;
}

static struct content *make(const struct content_maker *content_maker, struct bytes request,
                            struct content_job *job, struct error *error)
{
    const struct image_maker *maker = (const struct image_maker *)content_maker;
    struct loaded_image *image = calloc(1, sizeof *image);
    if (image)
        image->content.content.destroy = destroy;
    if (image ? load(image, maker, request, job, error) : fail_memory(error))
        return &image->content.content;
    content_destroy((struct content *)image);
    error_locate(error, "[image %.60s] stays as it is", maker->name);
    return NULL;
}

/* A copy that lasts as long as the scene. True if there is no text. */
static bool keep_text(struct scene_parser *parser, const char **text)
{
    if (!*text || (*text = arena_strndup(&parser->scene->arena, *text, strlen(*text))))
        return true;
    parser_out_of_memory(parser);
    return false;
}

struct image_maker *image_maker_create(struct scene_parser *parser, const char *name,
                                       const struct frame_set_request *request,
                                       const struct text_template *file, bool is_watched)
{
    struct plan *plan = &parser->scene->plan;
    struct image_maker *maker = parser_alloc(parser, 1, sizeof *maker);
    if (!maker)
        return NULL;
    *maker = (struct image_maker){
        .plan = {{QUEUE_FILE, make},
                 plan->live_image_count++,
                 file,
                 request->relative_to,
                 is_watched,
                 plan->live_images},
        .name = name,
        .request = *request,
    };
    plan->live_images = &maker->plan;
    /* With no `relative_to`, a name is never read as a numbered series. */
    maker->request.name = maker->request.relative_to = NULL;
    bool done = keep_text(parser, &maker->name) && keep_text(parser, &maker->plan.relative_to) &&
                keep_text(parser, &maker->request.picture);
    return done ? maker : NULL;
}

const struct image_use *image_maker_add_use(struct scene_parser *parser, struct image_maker *maker,
                                            struct size size, const struct anim_choice *choice)
{
    struct image_maker_use *use = parser_alloc(parser, 1, sizeof *use);
    if (!use)
        return NULL;
    *use = (struct image_maker_use){{&maker->plan, maker->use_count++}, size, *choice, maker->uses};
    maker->uses = use;
    return keep_text(parser, &use->choice.frames) ? &use->use : NULL;
}
