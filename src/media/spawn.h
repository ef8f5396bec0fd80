/* Finds `kmsprite-media` and starts it. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/*
 * Starts the program that $KMSPRITE_MEDIA names, else the one beside this program, else the one on
 * the PATH. `memory` may be -1. The process is killed when the calling thread ends.
 */
bool spawn_decoder(int file, int socket, int memory, pid_t *pid, struct error *error);
