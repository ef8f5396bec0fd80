#include "engine/emitter.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "engine/list_builder.h"
#include "engine/live_anims.h"

struct burst {
    flicks born;
    fixed origin[2];
    uint64_t seed;
    int32_t count;
};

struct emitter {
    struct layer layer;
    struct emitter_plan plan; /* a copy, with the present frames of a live image */
    struct live_anims live;
    uint64_t seed;
    struct random random;       /* for bursts */
    ARRAY(struct burst) bursts; /* oldest first; those before `first` have ended */
    size_t first;
    int64_t burst_particles; /* the particles of the bursts from `first` on */
    struct emitter *next;    /* in the list of the burst_budget */
};

/* The values that all particles of one age share. */
struct particle_age {
    struct draw_item item;
    flicks age;
    int64_t elapsed; /* motion time */
    int64_t fallen;  /* by gravity, in 1/65536 px */
};

static const struct emitter_plan *plan_of(const struct layer *layer)
{
    return &((const struct emitter *)layer)->plan;
}

/*
 * The sine of an angle in 65536ths of a circle. The result is in 65536ths, to within 1/5000. The
 * places of particles in existing scenes depend on its rounding, so sine() cannot replace it.
 */
static int64_t coarse_sine(uint16_t angle)
{
    int64_t quarter = (angle & 0x4000 ? 0x4000 - (angle & 0x3fff) : angle & 0x3fff) * 4;
    int64_t square = quarter * quarter >> 16;
    int64_t value = (102913 - ((42081 - (4704 * square >> 16)) * square >> 16)) * quarter >> 16;
    return angle & 0x8000 ? -value : value;
}

static void choose_origin(const struct layer *layer, struct random *random, fixed origin[2])
{
    for (int axis = 0; axis < 2; axis++) {
        int extent = size_along(plan_of(layer)->anim->size, axis);
        int slack = max64(size_along(layer->parent_size, axis) - extent, 0);
        origin[axis] = layer->plan->placement.random
                           ? fixed_from_int(random_between(random, 0, slack))
                           : layer_position(layer, axis, extent);
    }
}

static struct particle_age particle_age_at(const struct layer *layer, flicks age)
{
    const struct emitter_plan *plan = plan_of(layer);
    const struct ratio subframe_rate = layer->context->clock.subframe_rate;
    fixed fade = min64(fade_progress(age, layer->plan->fade_in),
                       fade_progress(plan->life - age, layer->plan->fade_out));
    int64_t falling = mul_div_round(plan->gravity, age, FLICKS_PER_SECOND);
    return (struct particle_age){
        .item = {.picture =
                     plan->anim->first_picture + animation_at(&plan->anim->animation, age).picture,
                 .opacity = layer_opacity(layer, fade)},
        .age = age,
        .elapsed = plan->speed.unit.per_frame
                       ? mul_div_round(age, subframe_rate.num, subframe_rate.den)
                       : age,
        .fallen = mul_div_round(falling, age, 2 * FLICKS_PER_SECOND),
    };
}

static void add_particle(struct list_builder *builder, const struct emitter_plan *plan,
                         const struct particle_age *shared, const fixed origin[2],
                         struct random *random)
{
    int64_t speed = random_between(random, plan->speed.low, plan->speed.high);
    uint16_t direction = random_next(random);
    int64_t speeds[2];
    fixed at[2];
    for (int axis = 0; axis < 2; axis++) {
        speeds[axis] = speed * coarse_sine(direction + (axis ? 0 : 0x4000));
        int64_t distance =
            mul_div_round(shared->elapsed, speeds[axis], time_per_pixel(plan->speed.unit));
        int64_t position =
            add_saturated(add_saturated(origin[axis], distance), axis ? shared->fallen : 0);
        at[axis] = clamp64(position, INT32_MIN, fixed_from_int(INT16_MAX));
    }
    struct draw_item *item = &builder->items[builder->count++];
    *item = shared->item;
    item->x = fixed_round(at[0]);
    item->y = fixed_round(at[1]);
    if (builder->transforms)
        builder_set_instance(builder, builder->count - 1,
                             &(struct instance){{at[0], at[1]},
                                                plan->anim->size,
                                                shared->age,
                                                random->state,
                                                (speeds[0] > 0) - (speeds[0] < 0)});
}

/* The number of particles that `rate` has emitted by an age. The first is emitted at 0. */
static int64_t emitted_by(const struct emitter_plan *plan, flicks age)
{
    return age < 0 ? 0 : mul_div_ceil(age + 1, plan->rate.num, plan->rate.den * FLICKS_PER_SECOND);
}

static void draw_stream(const struct emitter *emitter, flicks age, struct list_builder *builder)
{
    const struct emitter_plan *plan = plan_of(&emitter->layer);
    for (int64_t n = emitted_by(plan, age - plan->life), end = emitted_by(plan, age); n < end;
         n++) {
        flicks born = mul_div_floor(n, plan->rate.den * FLICKS_PER_SECOND, plan->rate.num);
        struct random random = {mix_bits(emitter->seed + n)};
        fixed origin[2];
        choose_origin(&emitter->layer, &random, origin);
        struct particle_age shared = particle_age_at(&emitter->layer, age - born);
        add_particle(builder, plan, &shared, origin, &random);
    }
}

static void drop_ended_bursts(struct emitter *emitter, flicks age)
{
    struct burst *bursts = emitter->bursts.items;
    while (emitter->first < emitter->bursts.count &&
           age - bursts[emitter->first].born >= plan_of(&emitter->layer)->life) {
        emitter->burst_particles -= bursts[emitter->first].count;
        emitter->layer.context->bursts.particles -= bursts[emitter->first++].count;
    }
    if (emitter->first > emitter->bursts.count / 2) {
        emitter->bursts.count -= emitter->first;
        memmove(bursts, bursts + emitter->first, emitter->bursts.count * sizeof *bursts);
        emitter->first = 0;
    }
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    struct emitter *emitter = (struct emitter *)layer;
    const struct emitter_plan *plan = plan_of(layer);
    flicks age = layer_age(layer).time;
    drop_ended_bursts(emitter, age);
    if (!live_anims_list_pictures(&emitter->live, layer->context, &emitter->plan.pictures,
                                  &emitter->plan.picture_count) ||
        !builder_begin_instances(builder, plan->pictures, plan->picture_count,
                                 emitted_by(plan, plan->life) + 1 + emitter->burst_particles))
        return false;
    draw_stream(emitter, age, builder);
    for (size_t i = emitter->first; i < emitter->bursts.count; i++) {
        const struct burst *burst = &emitter->bursts.items[i];
        struct particle_age shared = particle_age_at(layer, age - burst->born);
        struct random random = {burst->seed};
        for (int n = 0; n < burst->count; n++)
            add_particle(builder, plan, &shared, burst->origin, &random);
    }
    builder_end_instances(builder, builder->count);
    if (builder->count > 0 || plan->rate.num > 0)
        *steady_until = 0;
    return true;
}

/* How many of `wanted` new burst particles fit within MAX_BURST_PARTICLES. */
static int64_t fit_in_budget(struct layer_context *context, int64_t wanted)
{
    struct burst_budget *budget = &context->bursts;
    /* An emitter drops its ended bursts only when it is used, so the total can be too high. */
    if (budget->particles + wanted > MAX_BURST_PARTICLES &&
        budget->exact_at != context->clock.now.time) {
        for (struct emitter *emitter = budget->emitters; emitter; emitter = emitter->next)
            drop_ended_bursts(emitter, layer_age(&emitter->layer).time);
        budget->exact_at = context->clock.now.time;
    }
    return min64(wanted, MAX_BURST_PARTICLES - budget->particles);
}

static void centre_origin(struct layer *layer, struct point centre, fixed origin[2])
{
    struct size size = plan_of(layer)->anim->size;
    struct point shift = layer_whole_shift(layer);
    origin[0] = fixed_from_int(clamp64(centre.x - shift.x - size.width / 2, INT16_MIN, INT16_MAX));
    origin[1] = fixed_from_int(clamp64(centre.y - shift.y - size.height / 2, INT16_MIN, INT16_MAX));
}

bool emitter_burst(struct layer *layer, int64_t count, const struct point *centre)
{
    struct emitter *emitter = (struct emitter *)layer;
    const struct emitter_plan *plan = plan_of(layer);
    struct burst burst = {.born = layer_age(layer).time, .seed = random_next(&emitter->random)};
    drop_ended_bursts(emitter, burst.born);
    burst.count = fit_in_budget(layer->context, min64(count, plan->max - emitter->burst_particles));
    if (layer->hidden || burst.count == 0 || plan->life == 0)
        return true;

    choose_origin(layer, &emitter->random, burst.origin);
    if (centre)
        centre_origin(layer, *centre, burst.origin);
    if (!array_push(&emitter->bursts, burst))
        return false;
    emitter->burst_particles += burst.count;
    layer->context->bursts.particles += burst.count;
    return true;
}

static bool init(struct layer *layer)
{
    struct emitter *emitter = (struct emitter *)layer;
    emitter->seed = emitter->random.state = layer_seed(layer);
    emitter->next = layer->context->bursts.emitters;
    layer->context->bursts.emitters = emitter;
    struct emitter_plan *plan = &emitter->plan;
    *plan = *(const struct emitter_plan *)layer->plan->data;
    if (!live_anims_init(&emitter->live, plan->anim, 1, plan->pictures, plan->picture_count))
        return false;
    if (emitter->live.anims)
        plan->anim = emitter->live.anims;
    return true;
}

static void finish(struct layer *layer)
{
    live_anims_finish(&((struct emitter *)layer)->live);
    free(((struct emitter *)layer)->bursts.items);
}

/* The size of the picture decides where a burst starts, so each must arrive at its exact time. */
static void request_image(struct layer *layer)
{
    live_anims_request(&((struct emitter *)layer)->live, layer->context, true);
}

/* The particles of a burst keep their centres. */
static void image_changed(struct layer *layer, const struct live_image *image)
{
    struct emitter *emitter = (struct emitter *)layer;
    if (!live_anims_update(&emitter->live, image, layer->context))
        return;
    for (int axis = 0; axis < 2; axis++) {
        int shift = size_along(emitter->live.previous->size, axis) / 2 -
                    size_along(emitter->live.anims->size, axis) / 2;
        for (size_t i = emitter->first; i < emitter->bursts.count; i++) {
            fixed *origin = &emitter->bursts.items[i].origin[axis];
            *origin = clamp64((int64_t)*origin + fixed_from_int(shift), INT32_MIN, INT32_MAX);
        }
    }
}

static void copy_state(struct layer *layer, struct layer *old)
{
    ((struct emitter *)layer)->random = ((struct emitter *)old)->random;
}

const struct layer_ops emitter_ops = {
    .struct_size = sizeof(struct emitter),
    .init = init,
    .finish = finish,
    .draw = draw,
    .update = request_image,
    .values_changed = request_image,
    .image_changed = image_changed,
    .copy_state = copy_state,
};
