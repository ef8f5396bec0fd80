#include "player/planes/history.h"

/*
 * A batch changes quickly once it has had new pictures in over a fifth of its frames for a while,
 * and until its novelty is back at 0. The first round of a short animation stays below the limit.
 */
#define NOVELTY_RISE 4
#define MAX_NOVELTY (NOVELTY_RISE * (RECENT_HASHES + 1))

struct batch_history *histories_visit(struct histories *histories, uint64_t id, int64_t frame)
{
    struct batch_history *oldest = histories->items;
    for (int i = 0; i < MAX_HISTORIES; i++) {
        struct batch_history *history = &histories->items[i];
        if (history->id == id) {
            history->last_frame = frame;
            return history;
        }
        if (history->last_frame < oldest->last_frame)
            oldest = history;
    }
    if (oldest->last_frame == frame)
        return NULL;
    *oldest = (struct batch_history){.id = id, .last_frame = frame};
    return oldest;
}

void history_add_pieces(struct batch_history *history, const struct piece *pieces, int count)
{
    bool has_new = false;
    for (int i = 0; i < count; i++) {
        if (!recent_hashes_has(&history->pictures, pieces[i].hash)) {
            recent_hashes_add(&history->pictures, pieces[i].hash);
            has_new = true;
        }
    }
    history->novelty = clamp64(history->novelty + (has_new ? NOVELTY_RISE : -1), 0, MAX_NOVELTY);
    if (history->novelty == 0 || history->novelty == MAX_NOVELTY)
        history->changes_quickly = history->novelty > 0;
}
