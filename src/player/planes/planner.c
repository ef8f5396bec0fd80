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

/* A video is never painted into a picture of still batches, even while it is stopped. */
static bool is_still(const struct draw_list *list, const struct draw_batch *batch)
{
    return batch->still && !draw_batch_has_video(list, batch);
}

/* False if there is no room for its history. */
static bool describe_batch(struct planner *planner, size_t index, struct planned_batch *planned)
{
    const struct plane_screen *screen = planner->screen;
    const struct draw_list *list = planner->list;
    const struct draw_batch *batch = &list->batches.items[index];
    *planned = (struct planned_batch){
        .reach = plane_screen_clip(screen, batch_bounds(list, batch)),
        .can_be_piece = batch_can_be_piece(list, batch),
    };
    if (is_still(list, batch))
        return true;
    planned->history = visit(planner, batch->id, planned->reach);
    if (!planned->history)
        return false;
    planned->reach = planned->history->reach;

    struct piece pieces[MAX_OVERLAYS];
    int count = planned->can_be_piece ? pieces_of_moving_batch(screen, list, index, pieces) : -1;
    if (count > 0)
        history_add_pieces(planned->history, screen, pieces, count);
    planned->can_be_piece = count >= 0 && !planned->history->changes_quickly;
    return true;
}

/* How many batches from the front must be looked at: up to the hindmost small one that moves. */
static size_t count_batches_to_plan(const struct planner *planner)
{
    const struct draw_list *list = planner->list;
    size_t count = min64(list->batches.count, MAX_PLANNED_BATCHES);
    for (; count > 0; count--) {
        const struct draw_batch *batch = &list->batches.items[reversed(planner, count - 1)];
        if (!is_still(list, batch) && batch->count <= MAX_BOUNDED_ITEMS)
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
    if (screen->overlay_count == 0 || !add_overlay(planner, overlay))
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

static bool draft_add(struct draft *draft, const struct plane_screen *screen,
                      const struct piece *piece, struct rect reach)
{
    if (draft->plan->count == screen->overlay_count)
        return false;
    draft->reach[draft->plan->count] = reach;
    draft->plan->pieces[draft->plan->count++] = *piece;
    return true;
}

static bool add_moving(const struct planner *planner, struct draft *draft, size_t index,
                       const struct planned_batch *planned)
{
    if (backoff_is_waiting(&planned->history->backoff, planner->frame))
        return false;
    struct piece pieces[MAX_OVERLAYS];
    int count = pieces_of_moving_batch(planner->screen, planner->list, index, pieces);
    for (int i = 0; i < count; i++)
        if (!draft_add(draft, planner->screen, &pieces[i], planned->reach))
            return false;
    return true;
}

/* Still batches that follow one another share a piece, as a label's box and its text do. */
static bool add_still(const struct planner *planner, struct draft *draft, size_t index,
                      const struct planned_batch *planned)
{
    struct piece piece, *last = &draft->plan->pieces[draft->plan->count - 1];
    if (last->kind == PIECE_STILL && last->first_batch + last->batch_count == index &&
        piece_of_still_batches(planner->screen, planner->list, last->first_batch,
                               last->batch_count + 1, &piece)) {
        struct rect *reach = &draft->reach[draft->plan->count - 1];
        *reach = rect_union(*reach, planned->reach);
        *last = piece;
        return true;
    }
    bool is_piece = draft_touches_video(draft, planned->reach)
                        ? piece_of_batch_over_video(planner->screen, planner->list, index, &piece)
                        : piece_of_still_batches(planner->screen, planner->list, index, 1, &piece);
    return is_piece && draft_add(draft, planner->screen, &piece, planned->reach);
}

static int64_t read_bytes(const struct plane_plan *plan)
{
    int64_t bytes = 0;
    for (int i = 0; i < plan->count; i++)
        bytes += plane_read_bytes(&plan->pieces[i].state, plan->pieces[i].format);
    return bytes;
}

/* Plans the chosen batches and all that they bring along. False if planes cannot show them. */
static bool plan_chosen(struct planner *planner, int64_t max_read_bytes, struct plane_plan *plan)
{
    struct draft draft = {.plan = plan};
    plan->count = 0;
    for (size_t i = planner->batch_count; i-- > 0;) {
        struct planned_batch *planned = &planner->batches[i];
        planned->is_on_planes = planned->is_chosen || draft_touches(&draft, planned->reach);
        if (!planned->is_on_planes)
            continue;
        size_t index = reversed(planner, i);
        if (!planned->can_be_piece ||
            !(planned->history ? add_moving(planner, &draft, index, planned)
                               : add_still(planner, &draft, index, planned)))
            return false;
    }
    for (int i = 0; i < planner->overlay_reach_count; i++)
        if (draft_touches(&draft, planner->overlay_reach[i]))
            return false;
    return read_bytes(plan) <= max_read_bytes;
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
    for (size_t i = 0; i < planner->batch_count; i++) {
        struct planned_batch *planned = &planner->batches[i];
        if (planned->history && planned->can_be_piece &&
            gains_from_planes(planner, planned->history)) {
            planned->is_chosen = true;
            is_planned = planned->is_chosen = plan_chosen(planner, max_read_bytes, plan);
        }
    }
    if (!is_planned)
        plan_chosen(planner, INT64_MAX, plan);
}

void planner_reject(struct planner *planner)
{
    for (size_t i = planner->batch_count; i-- > 0;) {
        if (planner->batches[i].is_chosen) {
            backoff_fail(&planner->batches[i].history->backoff, planner->frame);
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
            backoff_fail(&planned->history->backoff, planner->frame);
        planned->history->is_on_planes = planned->is_on_planes;
    }
}

bool planner_has_batch(const struct planner *planner, size_t batch)
{
    size_t from_front = reversed(planner, batch);
    return from_front < planner->batch_count && planner->batches[from_front].is_on_planes;
}
