/* Opens a DRM card, and turns its errors into messages. */
#pragma once

#include "base/error.h"

/* Opens a card that supports modesetting and dumb buffers. On failure returns -1 and sets errno. */
int card_open(const char *path, struct error *error);

/* Fails unless `fd` is the DRM master. The first process to open a card becomes its master. */
bool card_check_master(int fd, const char *path, struct error *error);

/* Sets the error for an `operation` that failed with the errno `code`. Always returns false. */
bool card_fail(const char *path, const char *operation, int code, struct error *error);
