#include "engine/wall_set.h"

#include <string.h>

#include "engine/work.h"

/* The mask words that are cleared between two looks at the work limit. */
#define WORDS_PER_STEP 4096

static bool is_merged(const struct group_walls *group)
{
    return group->count > MAX_SEPARATE_WALLS;
}

static bool is_solid_wall(const struct body *body)
{
    return body->is_wall && !rect_is_empty(body->mask->box);
}

void wall_set_begin(struct wall_set *set, body_array *bodies, size_t group_count)
{
    set->bodies = bodies;
    set->next = set->walls.count = 0;
    set->phase = WALL_SET_NO_MEMORY;
    if (!array_reserve(&set->groups, group_count) ||
        !array_reserve(&set->walls, group_count * MAX_SEPARATE_WALLS))
        return;
    while (set->groups.count < group_count)
        set->groups.items[set->groups.count++] = (struct group_walls){0};
    for (size_t i = 0; i < group_count; i++)
        set->groups.items[i].count = set->groups.items[i].words.count = 0;
    set->phase = WALL_SET_MEASURING;
}

static enum wall_set_phase measure(struct wall_set *set, int64_t *work)
{
    for (; set->next < set->bodies->count; set->next++, *work += WORK_PER_VISIT) {
        if (!work_is_allowed(*work))
            return WALL_SET_MEASURING;
        const struct body *body = &set->bodies->items[set->next];
        if (!is_solid_wall(body))
            continue;
        struct group_walls *group = &set->groups.items[body->group];
        struct rect box = body_box(body, 0);
        group->merged.box = group->count > 0 ? rect_union(group->merged.box, box) : box;
        if (group->count < MAX_SEPARATE_WALLS)
            group->bodies[group->count] = set->next;
        group->count++;
    }
    set->next = 0;
    return WALL_SET_CLEARING;
}

/* Clears one step of one group's merged mask. */
static enum wall_set_phase clear(struct wall_set *set, int64_t *work)
{
    if (set->next == set->groups.count) {
        set->next = 0;
        return WALL_SET_MERGING;
    }
    struct group_walls *group = &set->groups.items[set->next];
    size_t total = is_merged(group) ? pixel_mask_word_count(group->merged.box) : 0;
    if (group->words.count == total) {
        set->next++;
        return WALL_SET_CLEARING;
    }
    if (!array_reserve(&group->words, total))
        return WALL_SET_NO_MEMORY;
    size_t count = min64(total - group->words.count, WORDS_PER_STEP);
    memset(group->words.items + group->words.count, 0, count * sizeof *group->words.items);
    group->words.count += count;
    group->merged.words = group->words.items;
    *work += (int64_t)count * WORK_PER_ELEMENT;
    return WALL_SET_CLEARING;
}

static void list_walls(struct wall_set *set)
{
    for (size_t i = 0; i < set->groups.count; i++) {
        const struct group_walls *group = &set->groups.items[i];
        if (is_merged(group)) {
            /* All the walls of a group take the same step. */
            const struct body *first = &set->bodies->items[group->bodies[0]];
            struct point step = {first->next.x - first->at.x, first->next.y - first->at.y};
            set->walls.items[set->walls.count++] = set->bodies->count;
            set->bodies->items[set->bodies->count++] =
                (struct body){.mask = &group->merged, .next = step, .group = i, .is_wall = true};
        } else {
            for (size_t wall = 0; wall < group->count; wall++)
                set->walls.items[set->walls.count++] = group->bodies[wall];
        }
    }
}

static enum wall_set_phase merge(struct wall_set *set, int64_t *work)
{
    for (; set->next < set->bodies->count; set->next++, *work += WORK_PER_VISIT) {
        if (!work_is_allowed(*work))
            return WALL_SET_MERGING;
        const struct body *body = &set->bodies->items[set->next];
        struct group_walls *group = &set->groups.items[body->group];
        if (is_solid_wall(body) && is_merged(group))
            pixel_mask_add(&group->merged, body->mask, body->at, work);
    }
    list_walls(set);
    return WALL_SET_READY;
}

enum wall_set_phase wall_set_resume(struct wall_set *set, int64_t *work)
{
    static enum wall_set_phase (*const phases[])(struct wall_set *, int64_t *) = {
        [WALL_SET_MEASURING] = measure, [WALL_SET_CLEARING] = clear, [WALL_SET_MERGING] = merge};
    while (set->phase < WALL_SET_READY && work_is_allowed(*work))
        set->phase = phases[set->phase](set, work);
    return set->phase;
}

void wall_set_finish(struct wall_set *set)
{
    for (size_t i = 0; i < set->groups.count; i++)
        free(set->groups.items[i].words.items);
    free(set->groups.items);
    free(set->walls.items);
}
