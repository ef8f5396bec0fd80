/* kmsprite ctl -: sends each line of standard input as a remote action, and prints its reply. */
#pragma once

#include "base/error.h"

/* Fails at the end of the input if any line has failed. */
bool ctl_send_lines(const char *socket_path, struct error *error);
