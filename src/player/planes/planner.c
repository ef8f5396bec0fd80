#include "player/planes/planner.h"

#include "player/planes/item_bounds.h"

/* Sets the ids of the overlay's batches apart from those of the scene's. */
#define OVERLAY_ID_BIT (UINT64_C(1) << 63)

/* Converts a count from the front to an index in the list, and the other way round. */
static size_t reversed(const struct planner *planner, size_t index)
{
    return planner->list->batches.count - 1 - index;
}

static struct batch_history *visit(struct planner *planner, uint64_t id, struct rect bounds)
{
    struct batch_history *history = histories_visit(&planner->histories, id, planner->frame);
    if (history)
        history->reach = rect_union(history->reach, bounds);
    return history;
}

static bool add_overlay(struct planner *planner, const struct draw_list *overlay)
{
    planner->overlay_reach_count = 0;
    for (size_t i = 0; i < overlay->batches.count; i++) {
        const struct draw_batch *batch = &overlay->batches.items[i];
        const struct batch_history *history =
            visit(planner, batch->id | OVERLAY_ID_BIT, batch_bounds(overlay, batch));
        if (!history || planner->overlay_reach_count == MAX_HISTORIES)
            return false;
        planner->overlay_reach[planner->overlay_reach_count++] = history->reach;
    }
    return true;
}

/* False if there is no room for its history. */
static bool describe_batch(struct planner *planner, size_t index, struct planned_batch *planned)
{
    const struct plane_screen *screen = planner->screen;
    const struct draw_list *list = planner->list;
    const struct draw_batch *batch = &list->batches.items[index];
    *planned = (struct planned_batch){
        .reach = plane_screen_clip(screen, batch_bounds(list, batch)),
        .obstacle = batch_obstacle(list, batch),
    };
    planned->can_be_piece = !planned->obstacle;
    if (batch_is_still(list, batch))
        return true;
    planned->history = visit(planner, batch->id, planned->reach);
    if (!planned->history)
        return false;
    planned->reach = planned->history->reach;

    struct piece pieces[MAX_OVERLAYS];
    int count = 0;
    if (!planned->obstacle)
        planned->obstacle = pieces_of_moving_batch(screen, list, index, pieces, &count);
    if (!planned->obstacle && count > 0)
        history_add_pieces(planned->history, screen, pieces, count);
    if (!planned->obstacle && planned->history->changes_quickly)
        planned->obstacle = OBSTACLE_CHANGES_QUICKLY;
    planned->can_be_piece = !planned->obstacle;
    planned->piece_count = count;
    return true;
}

/* How many batches from the front must be looked at: up to the hindmost small one that moves. */
static size_t count_batches_to_plan(const struct planner *planner)
{
    const struct draw_list *list = planner->list;
    size_t count = min64(list->batches.count, MAX_PLANNED_BATCHES);
    for (; count > 0; count--) {
        const struct draw_batch *batch = &list->batches.items[reversed(planner, count - 1)];
        if (!batch_is_still(list, batch) && batch->count <= MAX_BOUNDED_ITEMS)
            break;
    }
    return count;
}

void planner_begin(struct planner *planner, const struct plane_screen *screen,
                   const struct draw_list *list, const struct draw_list *overlay, int64_t frame)
{
    planner->screen = screen;
    planner->list = list;
    planner->frame = frame;
    planner->batch_count = 0;
    if (!add_overlay(planner, overlay))
        return;
    size_t count = count_batches_to_plan(planner), done = 0;
    while (done < count &&
           describe_batch(planner, reversed(planner, done), &planner->batches[done]))
        done++;
    planner->batch_count = done;
}

/* A plan that is being filled from back to front. */
struct draft {
    struct plane_plan *plan;
    struct rect reach[MAX_OVERLAYS]; /* of each piece */
};

static bool draft_touches(const struct draft *draft, struct rect reach)
{
    for (int i = 0; i < draft->plan->count; i++)
        if (rect_overlaps(draft->reach[i], reach))
            return true;
    return false;
}

static bool draft_touches_video(const struct draft *draft, struct rect reach)
{
    for (int i = 0; i < draft->plan->count; i++)
        if (draft->plan->pieces[i].kind == PIECE_VIDEO && rect_overlaps(draft->reach[i], reach))
            return true;
    return false;
}

static enum plane_obstacle draft_add(struct draft *draft, const struct plane_screen *screen,
                                     const struct piece *piece, struct rect reach)
{
    if (draft->plan->count == screen->overlay_count)
        return OBSTACLE_NO_PLANE_LEFT;
    draft->reach[draft->plan->count] = reach;
    draft->plan->pieces[draft->plan->count++] = *piece;
    return OBSTACLE_NONE;
}

static enum plane_obstacle add_moving(const struct planner *planner, struct draft *draft,
                                      size_t index, const struct planned_batch *planned)
{
    if (backoff_is_waiting(&planned->history->backoff, planner->frame))
        return planned->history->backoff_cause;
    struct piece pieces[MAX_OVERLAYS];
    int count;
    enum plane_obstacle obstacle =
        pieces_of_moving_batch(planner->screen, planner->list, index, pieces, &count);
    for (int i = 0; i < count && !obstacle; i++)
        obstacle = draft_add(draft, planner->screen, &pieces[i], planned->reach);
    return obstacle;
}

/* Still batches that follow one another share a piece, as a label's box and its text do. */
static enum plane_obstacle add_still(const struct planner *planner, struct draft *draft,
                                     size_t index, const struct planned_batch *planned)
{
    struct piece piece, *last = &draft->plan->pieces[draft->plan->count - 1];
    if (last->kind == PIECE_STILL && last->first_batch + last->batch_count == index &&
        piece_of_still_batches(planner->screen, planner->list, last->first_batch,
                               last->batch_count + 1, &piece)) {
        struct rect *reach = &draft->reach[draft->plan->count - 1];
        *reach = rect_union(*reach, planned->reach);
        *last = piece;
        return OBSTACLE_NONE;
    }
    bool is_piece = draft_touches_video(draft, planned->reach)
                        ? piece_of_batch_over_video(planner->screen, planner->list, index, &piece)
                        : piece_of_still_batches(planner->screen, planner->list, index, 1, &piece);
    return is_piece ? draft_add(draft, planner->screen, &piece, planned->reach)
                    : OBSTACLE_TOO_LARGE;
}

static int64_t read_bytes(const struct plane_plan *plan)
{
    int64_t bytes = 0;
    for (int i = 0; i < plan->count; i++)
        bytes += plane_read_bytes(&plan->pieces[i].state, plan->pieces[i].format);
    return bytes;
}

/* Plans the chosen batches and all that they bring along. Returns what stops the hindmost one. */
static enum plane_obstacle plan_chosen(struct planner *planner, int64_t max_read_bytes,
                                       struct plane_plan *plan)
{
    struct draft draft = {.plan = plan};
    plan->count = 0;
    for (size_t i = planner->batch_count; i-- > 0;) {
        struct planned_batch *planned = &planner->batches[i];
        planned->is_on_planes = planned->is_chosen || draft_touches(&draft, planned->reach);
        if (!planned->is_on_planes)
            continue;
        if (!planned->can_be_piece)
            return OBSTACLE_COVERED;
        size_t index = reversed(planner, i);
        enum plane_obstacle obstacle = planned->history
                                           ? add_moving(planner, &draft, index, planned)
                                           : add_still(planner, &draft, index, planned);
        if (obstacle)
            return planned->is_chosen || obstacle == OBSTACLE_NO_PLANE_LEFT ? obstacle
                                                                            : OBSTACLE_COVERED;
    }
    for (int i = 0; i < planner->overlay_reach_count; i++)
        if (draft_touches(&draft, planner->overlay_reach[i]))
            return OBSTACLE_UNDER_OVERLAY;
    return read_bytes(plan) <= max_read_bytes ? OBSTACLE_NONE : OBSTACLE_BANDWIDTH;
}

/* Painting a large picture can miss a refresh. In the first frame, nothing is known of motion. */
static bool gains_from_planes(const struct planner *planner, const struct batch_history *history)
{
    return history->is_on_planes || !history->is_large_and_at_rest || planner->frame == 1;
}

void planner_choose(struct planner *planner, int64_t max_read_bytes, struct plane_plan *plan)
{
    for (size_t i = 0; i < planner->batch_count; i++)
        planner->batches[i].is_chosen = false;
    bool is_planned = false;
    int planes_left = planner->screen->overlay_count;
    for (size_t i = 0; i < planner->batch_count; i++) {
        struct planned_batch *planned = &planner->batches[i];
        if (!planned->history || !planned->can_be_piece)
            continue;
        if (!gains_from_planes(planner, planned->history)) {
            planned->obstacle = OBSTACLE_AT_REST;
            continue;
        }
        planned->is_chosen = true;
        planned->obstacle = plan_chosen(planner, max_read_bytes, plan);
        is_planned = planned->is_chosen = !planned->obstacle;
        if (is_planned)
            planes_left = planner->screen->overlay_count - plan->count;
        else if (planned->obstacle == OBSTACLE_NO_PLANE_LEFT && planned->piece_count <= planes_left)
            planned->obstacle = OBSTACLE_NO_PLANE_FOR_COVER;
    }
    if (!is_planned)
        plan_chosen(planner, INT64_MAX, plan);
}

static void keep_off_planes(const struct planner *planner, struct batch_history *history,
                            enum plane_obstacle cause)
{
    backoff_fail(&history->backoff, planner->frame);
    history->backoff_cause = cause;
}

void planner_reject(struct planner *planner, enum plane_obstacle cause)
{
    for (size_t i = planner->batch_count; i-- > 0;) {
        if (planner->batches[i].is_chosen) {
            keep_off_planes(planner, planner->batches[i].history, cause);
            return;
        }
    }
}

void planner_accept(struct planner *planner)
{
    for (size_t i = 0; i < planner->batch_count; i++) {
        const struct planned_batch *planned = &planner->batches[i];
        if (!planned->history)
            continue;
        if (planned->history->is_on_planes && !planned->is_on_planes)
            keep_off_planes(planner, planned->history, planned->obstacle);
        planned->history->is_on_planes = planned->is_on_planes;
    }
}

bool planner_has_batch(const struct planner *planner, size_t batch)
{
    size_t from_front = reversed(planner, batch);
    return from_front < planner->batch_count && planner->batches[from_front].is_on_planes;
}

enum plane_obstacle planner_obstacle(const struct planner *planner, size_t batch)
{
    size_t from_front = reversed(planner, batch);
    if (from_front < planner->batch_count)
        return planner->batches[from_front].obstacle;
    return planner->list->batches.items[batch].count > MAX_BOUNDED_ITEMS ? OBSTACLE_TOO_MANY_ITEMS
                                                                         : OBSTACLE_TOO_FAR_BACK;
}
