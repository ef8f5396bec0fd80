#include "data/data_file.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "data/csv_reader.h"
#include "data/json_reader.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define ZIP_SIGNATURE "PK\3\4"
#define XLS_SIGNATURE "\xd0\xcf\x11\xe0"

/* A file is already short while the kernel truncates it, and inotify tells only afterwards. */
static bool check_whole(const char *path, const struct stat *before, size_t size,
                        struct error *error)
{
    struct stat now;
    return stat(path, &now) != 0 || now.st_ino != before->st_ino || size == (size_t)now.st_size ||
           fail_input(error, "the file changed while it was read");
}

bool data_file_read(const char *path, struct bytes *file, struct budget *budget,
                    struct error *error)
{
    *file = (struct bytes){0};
    struct stat status = {0};
    if (stat(path, &status) == 0 && status.st_size > MAX_DATA_BYTES)
        return fail_input(error, "%s: over the limit of 16 MiB for a data file; split it", path);
    if (!file_read_cancellable(path, MAX_DATA_BYTES, budget->cancel, file, error))
        return false;
    if (check_whole(path, &status, file->size, error) && data_reserve(budget, file->size, error))
        return true;
    bytes_free(file);
    error_locate(error, "%s", path);
    return false;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool check_text(const char *text, size_t size, bool is_json, struct error *error)
{
    if (starts_with(text, ZIP_SIGNATURE) || starts_with(text, XLS_SIGNATURE))
        return fail_input(error, "this is a spreadsheet's own format, such as .xlsx, and not CSV; "
                                 "save it as \"CSV UTF-8\"");
    for (const char *at = text; at < text + size;)
        if (utf8_next(&at) <= 0)
            return fail_input(error, "line %zu: the text is not UTF-8; save the file %s",
                              text_line_number(text, at - 1 - text),
                              is_json ? "with the encoding UTF-8" : "as \"CSV UTF-8\"");
    return true;
}

static struct data_tree *parse(const char *path, struct bytes file, int header,
                               struct budget *budget, struct error *error)
{
    const char *text = (const char *)file.data;
    size_t mark = starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    char first = text[mark + strspn(text + mark, " \t\r\n")];
    bool is_json = path_has_extension(path, ".json") ||
                   ((first == '[' || first == '{') && !path_has_extension(path, ".csv") &&
                    !path_has_extension(path, ".tsv"));
    if (!check_text(text, file.size, is_json, error))
        return NULL;
    if (!first) {
        error_set(error, FAULT_INPUT, "the file is empty; for no rows, write %s",
                  is_json ? "[]" : "only the columns' names");
        return NULL;
    }
    if (is_json && header) {
        error_set(error, FAULT_INPUT, "a JSON file has no header row; remove the key \"header\"");
        return NULL;
    }
    file = (struct bytes){file.data + mark, file.size - mark};
    return is_json ? json_read_tree(file, budget, error)
                   : csv_read_tree(file, header, budget, error);
}

struct data_tree *data_file_parse(const char *path, struct bytes file, int header,
                                  struct budget *budget, struct error *error)
{
    struct data_tree *tree = parse(path, file, header, budget, error);
    if (!tree)
        error_locate(error, "%s", path);
    return tree;
}
