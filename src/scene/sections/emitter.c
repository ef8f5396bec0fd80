/* [emitter NAME] */
#include <stdlib.h>

#include "engine/emitter.h"
#include "scene/anim_options.h"
#include "scene/layer_options.h"
#include "scene/scan.h"
#include "scene/section_type.h"

#define DEFAULT_MAX 100000
#define MAX_QUANTITY 1000000

/* Scans a number within +-MAX_QUANTITY, optionally followed by one of `units`. */
static bool scan_quantity(const char *at, const char *const *units, struct ratio *value)
{
    if (!scan_number(&at, value) || llabs(value->num) > MAX_QUANTITY * value->den)
        return false;
    while (*units && !is_word(at, *units))
        units++;
    return *units || scan_end(&at);
}

static bool parse_particle_rate(const char *text, void *value, struct error *error)
{
    struct ratio *rate = value;
    return (scan_quantity(text, (const char *[]){"/s", NULL}, rate) && rate->num >= 0) ||
           fail_value(error, text, "a number of particles a second, up to 1000000");
}

static bool parse_gravity(const char *text, void *value, struct error *error)
{
    struct ratio gravity;
    if (!scan_quantity(text, (const char *[]){"px/s²", "px/s2", "px/s^2", NULL}, &gravity))
        return fail_value(error, text, "a number of px/s², such as 200 or -50");
    *(int64_t *)value = mul_div_round(gravity.num, FIXED_ONE, gravity.den);
    return true;
}

struct emitter_data {
    struct emitter_plan plan; /* first, because the layer takes this struct as its plan */
    bool fills_scene;
    bool outlives_animation; /* `life` is no shorter than an animation that plays once */
};

static const struct key keys[] = {
    {"rate", parse_particle_rate, offsetof(struct emitter_plan, rate)},
    {"life", parse_time, offsetof(struct emitter_plan, life)},
    {"speed", parse_speed, offsetof(struct emitter_plan, speed)},
    {"gravity", parse_gravity, offsetof(struct emitter_plan, gravity)},
    {"max", parse_count, offsetof(struct emitter_plan, max)},
    {0},
};

static void read_emitter(struct scene_parser *parser, const struct section *section,
                         const struct name *self)
{
    struct emitter_data *data = self->data;
    struct emitter_plan *plan = &data->plan;
    struct anim_options options;
    *plan = (struct emitter_plan){
        .rate = {0, 1}, .life = FLICKS_PER_SECOND, .speed.unit.divisor = 1, .max = DEFAULT_MAX};
    bool valid = read_keys(parser, section,
                           (struct key_table[]){anim_options_init(&options, self),
                                                {keys, plan},
                                                layer_options_init(parser, self, &emitter_ops),
                                                {0}});

    options.fill_size = layer_options_parent_size(parser, self);
    struct anim_set set = anim_options_load(parser, section, &options);
    if (set.anim_count > 1)
        parser_errorf(parser, section, "image", "an emitter has one image; add another emitter");
    if (set.has_live_image && options.choice.loop == LOOP_ONCE)
        parser_errorf(parser, section, "loop",
                      "an image with {…} or watch cannot give the particles their life; write "
                      "loop = off, and set life");
    if (!valid || set.anim_count == 0)
        return;
    plan->pictures = set.pictures;
    plan->picture_count = set.picture_count;
    plan->anim = set.anims;
    data->fills_scene = set.fills_scene;
    if (plan->anim->animation.loop == LOOP_ONCE) {
        flicks length = min64(animation_length(&plan->anim->animation), LONGEST_TIME);
        data->outlives_animation = plan->life >= length;
        if (data->outlives_animation || !find_entry(section, "life"))
            plan->life = length;
    }
    parser->scene->stats.particles =
        add_saturated(parser->scene->stats.particles, emitter_stream_size(plan));
    parser->scene->stats.burst_particles =
        min64(parser->scene->stats.burst_particles + plan->max, MAX_BURST_PARTICLES);
    add_to_sprite_limit(parser, section, "rate", emitter_stream_size(plan));
}

static void warn_emitter(struct scene_parser *parser, const struct section *section,
                         const struct name *self)
{
    const struct emitter_data *data = self->data;
    layer_options_warn(parser, section, self, data->fills_scene);
    anim_options_warn(parser, section, data->plan.anim, 1);
    if (data->outlives_animation)
        warn_no_effect(parser, section, "life", "loop = once ends a particle by then",
                       "shorten it");
}

const struct section_type emitter_section = {
    .name = "emitter",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct emitter_data),
    .read = read_emitter,
    .warn = warn_emitter,
};
