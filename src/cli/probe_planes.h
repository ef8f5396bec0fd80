/* Describes a card's planes for `probe`. */
#pragma once

#include <jansson.h>

#include "base/log.h"
#include "display/card_planes.h"

/* Writes a line for each kind of plane, with their number. A Raspberry Pi has dozens of planes. */
void print_planes(const card_plane_list *planes, const struct log *out);

/* Returns an array with an object for each plane, or NULL if memory ran out. */
json_t *json_planes(const card_plane_list *planes);
