/*
 * The built-in font has no table that places its accents. HarfBuzz would centre them on a letter's
 * advance, but in this font they stand over the middle of its ink.
 */
#pragma once

#include "text/font.h"

/* Moves each separate accent of a shaped left-to-right buffer over or under its letter. */
bool place_builtin_marks(struct font *font, int size, hb_buffer_t *buffer, struct error *error);
