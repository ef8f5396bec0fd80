/* A working directory of its own for a group of tests that write files. */
#pragma once

#include "base/file.h"

/* A cmocka setup and teardown. Leaving deletes the folder and all that is in it. */
int temp_folder_enter(void **state);
int temp_folder_leave(void **state);

void write_file(const char *path, struct bytes contents);
