/* [emitter NAME] */
#include <stdlib.h>

#include "scene/anim_options.h"
#include "scene/scan.h"

#define DEFAULT_MAX 100000
#define LARGEST 1000000

/* A number up to LARGEST either way, and one of the ways to write its unit, or none. */
static bool scan_quantity(const char *at, const char *const *units, struct ratio *value)
{
    if (!scan_number(&at, value) || llabs(value->num) > LARGEST * value->den)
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

static const struct key keys[] = {
    {"rate", parse_particle_rate, offsetof(struct emitter_plan, rate)},
    {"life", parse_time, offsetof(struct emitter_plan, life)},
    {"speed", parse_speed, offsetof(struct emitter_plan, speed)},
    {"gravity", parse_gravity, offsetof(struct emitter_plan, gravity)},
    {"max", parse_count, offsetof(struct emitter_plan, max)},
    {0},
};

void read_emitter_section(struct scene_parser *parser, const struct section *section, size_t index)
{
    struct layer_plan *layer = &parser->layers[index];
    struct emitter_plan *plan = &layer->emitter;
    struct anim_options options;
    *plan = (struct emitter_plan){
        .rate = {0, 1}, .life = FLICKS_PER_SECOND, .speed.pace.divisor = 1, .max = DEFAULT_MAX};
    bool sound = read_keys(parser, section,
                           (struct key_table[]){anim_options_init(&options),
                                                {keys, plan},
                                                start_layer(layer, LAYER_EMITTER, section),
                                                {0}});

    struct group_plan dressed = {0};
    group_load_anims(parser, section, &options, &dressed);
    if (dressed.anim_count > 1)
        parser_errorf(parser, section, "image", "an emitter has one image; add another emitter");
    if (!sound || dressed.anim_count == 0)
        return;
    plan->pictures = dressed.pictures;
    plan->picture_count = dressed.picture_count;
    plan->anim = dressed.anims;
    if (plan->anim->animation.loop == LOOP_ONCE)
        plan->life = find_entry(section, "life")
                         ? min64(plan->life, animation_length(&plan->anim->animation))
                         : min64(animation_length(&plan->anim->animation), LONGEST_TIME);
    claim_sprites(parser, section, "rate", emitter_stream_size(plan));
}
