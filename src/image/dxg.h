/* Takes one picture out of a DelphiX picture list (.dxg). */
#pragma once

#include "image/frame_set.h"

/*
 * Finds the picture that the request names, and copies it to `picture` as a file of its own, to be
 * released with budget_release_file(). The picture's pattern and transparent colour fill in the
 * grid and the key that the request does not give. On failure there is nothing to release.
 */
bool dxg_extract(struct bytes file, struct frame_set_request *request, struct bytes *picture,
                 struct budget *budget, struct error *error);
