/* Turns a draw list, so that drawing it gives the rotated picture of the original. */
#pragma once

#include "base/draw_list.h"
#include "render/turned_cache.h"

/* With more items than this, turning the pixels of the output is about as fast. */
#define MAX_TURNED_ITEMS 16384

/* Whether it has few enough items, and none that is transformed or masked. */
bool list_can_be_turned(const struct draw_list *list);

/*
 * Fills `turned`, whose pictures are the cache's. `area` is the size of the list's coordinate
 * space. False if memory ran out or the cache had no room.
 */
bool list_turn(struct draw_list *turned, const struct draw_list *list, struct size area,
               struct turned_cache *cache);
