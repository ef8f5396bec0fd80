/* Decodes a GIF frame by frame. giflib decompresses the subimages, and they are composed here. */
#pragma once

#include "base/file.h"
#include "image/budget.h"

struct gif;

/* Counts the frames without decoding any. The file and the budget must outlive the result. */
struct gif *gif_create(struct bytes file, struct budget *budget, struct error *error);
void gif_destroy(struct gif *gif);

/* Returns at least 1. */
size_t gif_frame_count(const struct gif *gif);

/* Returns 0 if the file loops for ever. */
uint32_t gif_play_count(const struct gif *gif);

/* The canvas starts clear, and each frame is drawn over the previous one. */
struct bitmap *gif_canvas(struct gif *gif);

/* Draws the next frame on the canvas. */
bool gif_next_frame(struct gif *gif, int *delay_ms, struct error *error);

/* Reads the size of the canvas from the header. */
bool gif_measure(struct bytes file, struct size *size, struct error *error);

/* Decodes only the first frame. On failure there is nothing to finish. */
bool gif_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                struct error *error);
