#include "temp_folder.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "unit.h"

int temp_folder_enter(void **state)
{
    static char folder[] = "/tmp/kmsprite-test-XXXXXX";
    *state = mkdtemp(folder);
    return *state ? chdir(folder) : -1;
}

int temp_folder_leave(void **state)
{
    glob_t files = {0};
    if (chdir(*state) == 0 && glob("*", 0, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc; i++)
            unlink(files.gl_pathv[i]);
    globfree(&files);
    return rmdir(*state);
}

void write_file(const char *path, struct bytes contents)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(contents.data, 1, contents.size, file), contents.size);
    assert_int_equal(fclose(file), 0);
}
