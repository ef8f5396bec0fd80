#include "image/slides/caption.h"

#include <stdlib.h>

#include "base/text.h"
#include "image/file_format.h"

#define MAX_CAPTION_CHARACTERS 50000
#define MAX_CAPTION_BYTES (UINT64_C(4) * MAX_CAPTION_CHARACTERS)

/* A NUL follows the text. */
static bool check_text(struct bytes text, struct error *error)
{
    const char *at = (const char *)text.data, *end = at + text.size;
    for (int count = 1; at < end; count++) {
        if (utf8_next(&at) <= 0)
            return fail_input(error, "the caption is not UTF-8; save it as UTF-8");
        if (count > MAX_CAPTION_CHARACTERS)
            return fail_input(error, "the caption has over %d characters; shorten it",
                              MAX_CAPTION_CHARACTERS);
    }
    return true;
}

static char *copy_lines(struct bytes text, struct error *error)
{
    char *copy = malloc(text.size + 1), *end = copy;
    if (!copy) {
        (void)fail_memory(error);
        return NULL;
    }
    for (const char *at = (const char *)text.data; *at; at++)
        if (*at != '\r')
            *end++ = *at;
    while (end > copy && end[-1] == '\n')
        end--;
    *end = '\0';
    return copy;
}

char *caption_read(const char *path, struct error *error)
{
    struct bytes file;
    if (!file_read(path, MAX_CAPTION_BYTES, &file, error))
        return NULL;
    struct bytes text = without_byte_order_mark(file);
    char *caption = check_text(text, error) ? copy_lines(text, error) : NULL;
    if (!caption)
        error_locate(error, "%s", path);
    bytes_free(&file);
    return caption;
}
