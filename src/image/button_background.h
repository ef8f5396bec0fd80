/* Draws the rounded rectangle behind the label of a button that has no picture. */
#pragma once

#include "base/picture.h"
#include "image/budget.h"

struct picture *button_background_create(struct size size, bool pressed, struct budget *budget,
                                         struct error *error);
