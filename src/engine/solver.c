#include "engine/solver.h"

#include "engine/contact.h"
#include "engine/work.h"

/*
 * One bounce can cause another within the same tick, so the pairs are tested in several passes.
 * The later passes test only walls, so that a body never ends up heading into one. A body that is
 * still bouncing then is wedged between walls: it slides along the gap, or failing that reverses.
 * It keeps its speed throughout, or a scene that plays for days would slow to a stop.
 */
enum {
    LAST_CROWDED_PAIR_PASS = 2, /* in a crowd every pass bounces most pairs again */
    LAST_MOVING_PAIR_PASS = 6,
    LAST_BOUNCING_PASS = 12,
    LAST_SLIDING_PASS = 14,
    LAST_PASS = 15,
};

/*
 * A group that is carried towards a body pushes it ahead, at PUSH_PERCENT of its own speed. An
 * elastic bounce would add speed at every hit, without end. Pushes from several sides raise a
 * body's speed to at most MAX_PUSH_GAIN times that of the group.
 */
#define PUSH_PERCENT 125
#define MAX_PUSH_GAIN 3

static int64_t dot(struct point normal, const int64_t velocity[2])
{
    return normal.x * velocity[0] + normal.y * velocity[1];
}

static int64_t speed_of(const int64_t velocity[2])
{
    return length64(velocity[0], velocity[1]);
}

/* Adds impulse / |normal|² times the normal to a's velocity, and takes it from b's. */
static void apply_impulse(struct body *a, struct body *b, struct point normal, int64_t impulse)
{
    for (int axis = 0; axis < 2; axis++) {
        int64_t change = mul_div_round(impulse, axis ? normal.y : normal.x,
                                       normal.x * normal.x + normal.y * normal.y);
        a->velocity[axis] += a->is_wall ? 0 : change;
        b->velocity[axis] -= b->is_wall ? 0 : change;
    }
}

static void slide_or_reverse(struct body *a, struct body *b, struct point normal, int64_t approach,
                             int pass)
{
    int64_t *velocity = (a->is_wall ? b : a)->velocity;
    const int64_t before[] = {velocity[0], velocity[1]};
    apply_impulse(a, b, normal, approach);
    int64_t speed = speed_of(before), along = speed_of(velocity);
    bool slides = pass <= LAST_SLIDING_PASS && along > speed / 1024;
    for (int axis = 0; axis < 2; axis++)
        velocity[axis] = slides ? mul_div_round(velocity[axis], speed, along) : -before[axis];
}

/* Gives a and b the impulse, but no more speed than they had or than the drift allows. */
static void push(struct body *a, struct body *b, struct point normal, int64_t impulse,
                 const int64_t drift[2])
{
    int64_t *velocities[] = {a->velocity, b->velocity}, limits[2];
    for (int i = 0; i < 2; i++)
        limits[i] = max64(speed_of(velocities[i]), MAX_PUSH_GAIN * speed_of(drift));
    apply_impulse(a, b, normal, impulse);
    for (int i = 0; i < 2; i++) {
        int64_t speed = speed_of(velocities[i]);
        for (int axis = 0; speed > limits[i] && axis < 2; axis++)
            velocities[i][axis] = mul_div_round(velocities[i][axis], limits[i], speed);
    }
}

/*
 * Equal masses exchange their speeds along the normal, and a wall reflects. `drift` is the velocity
 * of b's group relative to a's, and `velocity` includes it. False if the bodies part.
 */
static bool bounce(struct body *a, struct body *b, struct point normal, const int64_t velocity[2],
                   const int64_t drift[2], int pass)
{
    int64_t approach = dot(normal, velocity);
    if (approach >= 0)
        return false;
    int64_t own_approach = approach - dot(normal, drift);
    int64_t least_parting = -dot(normal, drift) * PUSH_PERCENT / 100;
    int movers = a->is_wall || b->is_wall ? 1 : 2;
    if (pass > LAST_BOUNCING_PASS)
        slide_or_reverse(a, b, normal, approach, pass);
    else if (-own_approach >= least_parting)
        apply_impulse(a, b, normal, movers == 1 ? 2 * own_approach : own_approach);
    else
        push(a, b, normal, (own_approach - least_parting) / movers, drift);
    return true;
}

static void record_bounce(struct solver *solver, struct pair pair, struct contact contact, int pass)
{
    struct body *both[] = {&solver->bodies[pair.first], &solver->bodies[pair.second]};
    for (int i = 0; i < 2; i++) {
        if (both[i]->is_wall)
            continue;
        both[i]->bounced_in_pass = pass;
        body_predict(both[i], solver->ticks_per_second);
        body_carry(both[i], solver->motions[both[i]->group].step);
    }
    solver->bounced = true;

    /* Repeated bounces of one pair within a tick are one hit. */
    struct body *a = both[0];
    hit_array *hits = solver->hits;
    if (a->last_partner != pair.second + 1 && hits->count < hits->capacity)
        hits->items[hits->count++] =
            (struct hit){{a->at.x + contact.position.x, a->at.y + contact.position.y},
                         {a->group, both[1]->group}};
    a->last_partner = pair.second + 1;
}

/* False if the work limit interrupted it. */
static bool solve_pair(struct solver *solver, struct pair pair, int pass, int64_t *work)
{
    struct body *a = &solver->bodies[pair.first], *b = &solver->bodies[pair.second];
    *work += WORK_PER_VISIT;
    if (max64(a->bounced_in_pass, b->bounced_in_pass) < pass - 1)
        return true; /* neither has changed since the pair was last tested */
    struct sweep sweep = {
        .first = a->mask,
        .second = b->mask,
        .from = {b->at.x - a->at.x, b->at.y - a->at.y},
        .to = {b->next.x - a->next.x, b->next.y - a->next.y},
    };
    if (!contact_is_possible(&sweep))
        return true;

    int64_t drift[2];
    for (int axis = 0; axis < 2; axis++) {
        drift[axis] =
            solver->motions[b->group].velocity[axis] - solver->motions[a->group].velocity[axis];
        sweep.velocity[axis] = b->velocity[axis] - a->velocity[axis] + drift[axis];
    }
    struct contact contact;
    enum contact_result result = contact_find(&sweep, &solver->sweep_progress, &contact, work);
    if (result == CONTACT_UNFINISHED)
        return false;
    solver->sweep_progress = (struct point){0, 0};
    if (result == CONTACT_FOUND && bounce(a, b, contact.normal, sweep.velocity, drift, pass)) {
        record_bounce(solver, pair, contact, pass);
        *work += WORK_PER_BOUNCE;
    }
    return true;
}

static bool resume_pass(struct solver *solver, int pass, int64_t *work)
{
    const struct neighbours *neighbours = solver->neighbours;
    int last = neighbours->crowded ? LAST_CROWDED_PAIR_PASS : LAST_MOVING_PAIR_PASS;
    size_t moving = pass <= last ? neighbours->pairs.count : 0;
    size_t i = solver->next, end = moving + neighbours->wall_pairs.count;
    for (; i < end && work_is_allowed(*work); i++) {
        struct pair pair =
            i < moving ? neighbours->pairs.items[i] : neighbours->wall_pairs.items[i - moving];
        if (!solve_pair(solver, pair, pass, work))
            break;
    }
    solver->next = i;
    return i == end;
}

bool solver_resume(struct solver *solver, int64_t *work)
{
    while (resume_pass(solver, solver->passes_done + 1, work)) {
        if (++solver->passes_done == LAST_PASS || !solver->bounced)
            return true;
        solver->bounced = false;
        solver->next = 0;
    }
    return false;
}
