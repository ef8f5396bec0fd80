#include "engine/emitter.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"

struct burst {
    flicks born;
    fixed origin[2];
    uint64_t seed;
    int32_t count;
};

struct emitter {
    struct layer layer;
    uint64_t seed;
    struct random random;       /* for bursts */
    ARRAY(struct burst) bursts; /* oldest first; those before `first` are over */
    size_t first;
    int64_t in_bursts;
};

/* What particles of one age have in common. */
struct generation {
    struct draw_item item;
    int64_t elapsed, fallen; /* of their pace; and in Q16 pixels */
};

static const struct emitter_plan *plan_of(const struct layer *layer)
{
    return layer->plan->data;
}

/* The sine of a part of a turn, in 65536ths, to within 1/5000. */
static int64_t sine(uint16_t turn)
{
    int64_t quarter = (turn & 0x4000 ? 0x4000 - (turn & 0x3fff) : turn & 0x3fff) * 4;
    int64_t square = quarter * quarter >> 16;
    int64_t value = (102913 - ((42081 - (4704 * square >> 16)) * square >> 16)) * quarter >> 16;
    return turn & 0x8000 ? -value : value;
}

static void choose_origin(const struct layer *layer, struct random *random, fixed origin[2])
{
    for (int axis = 0; axis < 2; axis++) {
        int extent = size_along(plan_of(layer)->anim->size, axis);
        int room = max64(size_along(layer->context->size, axis) - extent, 0);
        origin[axis] = layer->plan->placement.random
                           ? fixed_from_int(random_between(random, 0, room))
                           : layer_place(layer, axis, extent);
    }
}

static struct generation generation_at(const struct layer *layer, flicks age)
{
    const struct emitter_plan *plan = plan_of(layer);
    const struct ratio subframe_rate = layer->context->clock.subframe_rate;
    fixed fade = min64(fade_progress(age, layer->plan->fade_in),
                       fade_progress(plan->life - age, layer->plan->fade_out));
    int64_t falling = mul_div_round(plan->gravity, age, FLICKS_PER_SECOND);
    return (struct generation){
        .item = {.picture =
                     plan->anim->first_picture + animation_at(&plan->anim->animation, age).picture,
                 .opacity = layer_opacity(layer, fade)},
        .elapsed = plan->speed.unit.per_frame
                       ? mul_div_round(age, subframe_rate.num, subframe_rate.den)
                       : age,
        .fallen = mul_div_round(falling, age, 2 * FLICKS_PER_SECOND),
    };
}

static struct draw_item particle(const struct emitter_plan *plan, struct generation generation,
                                 const fixed origin[2], struct random *random)
{
    int64_t speed = random_between(random, plan->speed.low, plan->speed.high);
    uint16_t heading = random_next(random);
    int at[2];
    for (int axis = 0; axis < 2; axis++) {
        int64_t flown =
            mul_div_round(generation.elapsed, speed * sine(heading + (axis ? 0 : 0x4000)),
                          time_per_pixel(plan->speed.unit));
        int64_t place =
            add_saturated(add_saturated(origin[axis], flown), axis ? generation.fallen : 0);
        at[axis] = fixed_round(clamp64(place, INT32_MIN, fixed_from_int(INT16_MAX)));
    }
    generation.item.x = at[0];
    generation.item.y = at[1];
    return generation.item;
}

/* How many of the stream have been born by an age. The first is born at 0. */
static int64_t born_by(const struct emitter_plan *plan, flicks age)
{
    return age < 0 ? 0 : mul_div_ceil(age + 1, plan->rate.num, plan->rate.den * FLICKS_PER_SECOND);
}

static size_t draw_stream(const struct emitter *emitter, flicks age, struct draw_item *items)
{
    const struct emitter_plan *plan = plan_of(&emitter->layer);
    size_t count = 0;
    for (int64_t n = born_by(plan, age - plan->life), end = born_by(plan, age); n < end; n++) {
        flicks born = mul_div_floor(n, plan->rate.den * FLICKS_PER_SECOND, plan->rate.num);
        struct random random = {mix_bits(emitter->seed + n)};
        fixed origin[2];
        choose_origin(&emitter->layer, &random, origin);
        items[count++] =
            particle(plan, generation_at(&emitter->layer, age - born), origin, &random);
    }
    return count;
}

static void forget_old_bursts(struct emitter *emitter, flicks age)
{
    struct burst *bursts = emitter->bursts.items;
    while (emitter->first < emitter->bursts.count &&
           age - bursts[emitter->first].born >= plan_of(&emitter->layer)->life)
        emitter->in_bursts -= bursts[emitter->first++].count;
    if (emitter->first > emitter->bursts.count / 2) {
        emitter->bursts.count -= emitter->first;
        memmove(bursts, bursts + emitter->first, emitter->bursts.count * sizeof *bursts);
        emitter->first = 0;
    }
}

static bool draw(struct layer *layer, struct draw_list *list, flicks *steady_until)
{
    struct emitter *emitter = (struct emitter *)layer;
    const struct emitter_plan *plan = plan_of(layer);
    flicks age = layer_age(layer).time;
    forget_old_bursts(emitter, age);
    struct draw_item *items =
        draw_list_open(list, layer_batch(layer, plan->pictures, plan->picture_count),
                       born_by(plan, plan->life) + 1 + emitter->in_bursts);
    if (!items)
        return false;
    size_t count = draw_stream(emitter, age, items);
    for (size_t i = emitter->first; i < emitter->bursts.count; i++) {
        const struct burst *burst = &emitter->bursts.items[i];
        struct generation generation = generation_at(layer, age - burst->born);
        struct random random = {burst->seed};
        for (int n = 0; n < burst->count; n++)
            items[count++] = particle(plan, generation, burst->origin, &random);
    }
    draw_list_close(list, count);
    if (count > 0 || plan->rate.num > 0)
        *steady_until = 0;
    return true;
}

bool emitter_burst(struct layer *layer, int64_t count, const struct point *spot)
{
    struct emitter *emitter = (struct emitter *)layer;
    const struct emitter_plan *plan = plan_of(layer);
    struct burst burst = {.born = layer_age(layer).time, .seed = random_next(&emitter->random)};
    forget_old_bursts(emitter, burst.born);
    burst.count = min64(count, plan->max - emitter->in_bursts);
    if (layer->resting || burst.count == 0)
        return true;

    choose_origin(layer, &emitter->random, burst.origin);
    for (int axis = 0; spot && axis < 2; axis++)
        burst.origin[axis] = fixed_from_int(
            clamp64((axis ? spot->y : spot->x) - size_along(plan->anim->size, axis) / 2, INT16_MIN,
                    INT16_MAX));
    if (!array_push(&emitter->bursts, burst))
        return false;
    emitter->in_bursts += burst.count;
    return true;
}

static bool init(struct layer *layer)
{
    struct emitter *emitter = (struct emitter *)layer;
    emitter->seed = emitter->random.state = layer_seed(layer);
    return true;
}

static void finish(struct layer *layer)
{
    free(((struct emitter *)layer)->bursts.items);
}

static void copy_state(struct layer *layer, struct layer *old)
{
    ((struct emitter *)layer)->random = ((struct emitter *)old)->random;
}

const struct layer_ops emitter_ops = {
    .bytes = sizeof(struct emitter),
    .init = init,
    .finish = finish,
    .draw = draw,
    .copy_state = copy_state,
};
