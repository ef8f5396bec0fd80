#include "player/planes/history.h"

#include "base/hash.h"

/*
 * A batch changes quickly once it has had new pictures in over a fifth of its frames for a while,
 * and until its novelty is back at 0. Large pictures count for more. The first round of an
 * animation whose pictures can all be kept stays below the limit.
 */
#define MAX_NOVELTY (4 * (RECENT_HASHES + 1))

/* The pictures that one batch can count on keeping in the cache, as a number of screens. */
#define KEPT_SCREENS 2

struct batch_history *histories_visit(struct histories *histories, uint64_t id, int64_t frame)
{
    struct batch_history *oldest = histories->items;
    for (int i = 0; i < MAX_HISTORIES; i++) {
        struct batch_history *history = &histories->items[i];
        if (history->id == id) {
            if (history->last_frame < frame - 1)
                history->look = 0;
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

/* How many pictures of these pieces can be kept. */
static int kept_count(const struct plane_screen *screen, const struct piece *pieces, int count)
{
    int64_t largest = 1;
    for (int i = 0; i < count; i++)
        largest = max64(largest, size_area(rect_size(pieces[i].area)));
    return clamp64(KEPT_SCREENS * size_area(screen->size) / largest, count, RECENT_HASHES);
}

static uint64_t hash_look(uint64_t hash, const struct piece *piece)
{
    hash = hash_add(hash_add(hash, piece->hash), piece->state.transparency);
    return hash_add(hash_add(hash, hash_rect(piece->state.source)),
                    hash_rect(piece->state.destination));
}

void history_add_pieces(struct batch_history *history, const struct plane_screen *screen,
                        const struct piece *pieces, int count)
{
    /* Copying a frame of a video always costs less than drawing it. */
    if (count == 1 && pieces->kind == PIECE_VIDEO) {
        history->novelty = 0;
        history->changes_quickly = history->is_large_and_at_rest = false;
        return;
    }
    const int kept = kept_count(screen, pieces, min64(count, RECENT_HASHES));
    uint64_t look = 0;
    bool has_new = false;
    for (int i = 0; i < count; i++) {
        look = hash_look(look, &pieces[i]);
        if (!recent_hashes_has(&history->pictures, kept, pieces[i].hash)) {
            recent_hashes_add(&history->pictures, pieces[i].hash);
            has_new = true;
        }
    }
    history->novelty =
        clamp64(history->novelty + (has_new ? MAX_NOVELTY / (kept + 1) : -1), 0, MAX_NOVELTY);
    if (history->novelty == 0 || history->novelty == MAX_NOVELTY)
        history->changes_quickly = history->novelty > 0;
    const bool has_moved = !has_new && history->look != 0 && look != history->look;
    history->is_large_and_at_rest = kept < RECENT_HASHES && !has_moved;
    history->look = look;
}
