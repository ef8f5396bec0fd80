/*
 * The built-in font has no table that places its accents. HarfBuzz then centres them on a letter's
 * advance; scenes rely on their being centred on its ink.
 */
#pragma once

#include <hb.h>

/* Moves each separate accent of a shaped left-to-right buffer over or under its letter. */
void place_builtin_marks(hb_font_t *font, int size, hb_buffer_t *buffer);
