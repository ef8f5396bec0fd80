/* Opening a card, and saying why one cannot be used. */
#pragma once

#include "base/error.h"

/* A descriptor for a card that has outputs and dumb buffers, or -1 with errno set too. */
int card_open(const char *path, struct error *error);

/* Whether this descriptor may set modes. The first to open a free card may. */
bool card_check_master(int fd, const char *path, struct error *error);

/* Explains the errno that a card gave when we tried to do something. Always false. */
bool card_fail(const char *path, const char *operation, int code, struct error *error);
