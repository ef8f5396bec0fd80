/* The layers of a world as a tree of containers, which is flattened into a draw list. */
#pragma once

#include "engine/list_builder.h"

/* Sets the `tree` of each of the context's layers, and the context's `first` and `last`. */
void layer_tree_link(struct layer_context *context, const struct plan *plan);

/*
 * Draws one layer, without its children, in the state that its parent has left. Lowers
 * *steady_until to the scene time at which its picture will next change. False if memory ran out.
 */
bool layer_draw(struct layer *layer, const struct draw_state *parent, struct draw_list *list,
                struct list_builder *builder, flicks *steady_until);

/* The same for all layers. */
bool layer_tree_draw(const struct layer_context *context, struct draw_list *list,
                     flicks *steady_until);

/*
 * Converts a pixel from the coordinates of one container's children to those of another's. NULL
 * stands for the scene. False if `to` has a scale of 0.
 */
bool layer_tree_convert(struct layer *from, struct layer *to, struct point *point);
