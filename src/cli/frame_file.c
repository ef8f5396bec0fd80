#include "cli/frame_file.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/pattern.h"
#include "image/png.h"

static bool is_stream(const char *name)
{
    return strcmp(name, "-") == 0;
}

static bool fail_to_write(const char *path, struct error *error)
{
    return fail_system(error, "cannot write \"%s\": %s", path, strerror(errno));
}

bool frame_check_name(const char *path, struct error *error)
{
    static const char *const others[] = {".jpg",  ".jpeg", ".gif", ".bmp",  ".webp", ".tif",
                                         ".tiff", ".mp4",  ".mkv", ".webm", ".ini"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (path_has_extension(path, others[i]))
            return fail_input(
                error,
                "%s: frames are written as .png or .ppm; ffmpeg can make other formats of those",
                path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    return access(path, W_OK) == 0 || (errno == ENOENT && access(dirname(folder), W_OK) == 0) ||
           fail_to_write(path, error);
}

bool frame_file_init(struct frame_file *file, const char *name, int64_t expected,
                     struct error *error)
{
    *file = (struct frame_file){
        .name = name, .each = is_stream(name) || pattern_count(name) > 0, .expected = expected};
    progress_init(&file->progress);
    if (is_stream(name))
        return !isatty(STDOUT_FILENO) ||
               fail_input(error, "-o - writes pixels, not text; pipe them on, as to ffmpeg -i -");
    if (pattern_count(name) > 1)
        return fail_input(error, "-o: \"%s\" has more than one place for the number; keep one",
                          name);
    char path[PATH_MAX];
    if (!pattern_expand(name, 0, path, sizeof path))
        return fail_input(error, "-o: the name is too long");
    return frame_check_name(path, error);
}

static bool ppm_encode(const struct surface *frame, FILE *stream)
{
    uint8_t row[3 * MAX_SIDE];
    fprintf(stream, "P6\n%d %d\n255\n", frame->size.width, frame->size.height);
    for (int y = 0; y < frame->size.height; y++) {
        const uint32_t *pixels = (const uint32_t *)(frame->pixels + y * frame->pitch_bytes);
        for (int x = 0; x < frame->size.width; x++) {
            row[3 * x] = pixels[x] >> 16;
            row[3 * x + 1] = pixels[x] >> 8;
            row[3 * x + 2] = pixels[x];
        }
        if (fwrite(row, 3 * frame->size.width, 1, stream) != 1)
            return false;
    }
    return fflush(stream) == 0;
}

bool frame_write(const char *path, const struct surface *frame, struct error *error)
{
    FILE *stream = fopen(path, "wbe");
    if (!stream)
        return fail_to_write(path, error);
    bool done = (path_has_extension(path, ".ppm") ? ppm_encode : png_encode)(frame, stream) ||
                fail_to_write(path, error);
    return (fclose(stream) == 0 || fail_to_write(path, error)) && done;
}

static bool write_frame(const struct frame_file *file, const struct surface *frame,
                        struct error *error)
{
    if (is_stream(file->name))
        return ppm_encode(frame, stdout) ||
               fail_system(error, "cannot write to standard output: %s", strerror(errno));
    char path[PATH_MAX];
    if (!pattern_expand(file->name, file->count, path, sizeof path))
        return fail_input(error, "-o: the name is too long");
    return frame_write(path, frame, error);
}

bool frame_file_take(void *context, const struct surface *frame, struct error *error)
{
    struct frame_file *file = context;
    if (file->each && !write_frame(file, frame, error))
        return false;
    file->count++;
    file->last = frame;
    progress_show(&file->progress, "Frame %" PRId64 " of %" PRId64 " (%" PRId64 "%%)", file->count,
                  file->expected, 100 * file->count / file->expected);
    return true;
}

bool frame_file_complete(struct frame_file *file, struct error *error)
{
    return file->each || !file->last || write_frame(file, file->last, error);
}
