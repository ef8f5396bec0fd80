#include "cli/frame_file.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "cli/save.h"
#include "image/png.h"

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
    return save_check_path(path, error);
}

bool frame_file_init(struct frame_file *file, const char *name, int64_t expected,
                     struct error *error)
{
    *file = (struct frame_file){.to_stdout = strcmp(name, "-") == 0, .expected = expected};
    progress_init(&file->progress);
    char path[PATH_MAX];
    if (!pattern_parse(&file->paths, name) || !pattern_expand(&file->paths, 0, path))
        return fail_input(error, "-o: the name is too long");
    file->writes_every_frame = file->to_stdout || file->paths.number_count > 0;
    if (file->to_stdout)
        return !isatty(STDOUT_FILENO) ||
               fail_input(
                   error,
                   "-o - writes pixels, not text; pipe them to a program such as ffmpeg -i -");
    if (file->paths.number_count > 1)
        return fail_input(error,
                          "-o: \"%s\" has more than one place for the number; keep one, and write "
                          "%%%% for a percent sign",
                          name);
    return frame_check_name(path, error);
}

static bool write_ppm(const void *surface, FILE *stream)
{
    const struct surface *frame = surface;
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
    return true;
}

static bool write_png(const void *surface, FILE *stream)
{
    return png_encode(surface, stream);
}

bool frame_write(const char *path, const struct surface *frame, struct error *error)
{
    bool is_ppm = path_has_extension(path, ".ppm");
    return save_file(path, (struct file_contents){is_ppm ? write_ppm : write_png, frame}, error);
}

static bool write_frame(const struct frame_file *file, const struct surface *frame,
                        struct error *error)
{
    if (file->to_stdout)
        return save_to_stdout((struct file_contents){write_ppm, frame}, error);
    char path[PATH_MAX];
    if (!pattern_expand(&file->paths, file->count, path))
        return fail_input(error, "-o: the name is too long");
    return frame_write(path, frame, error);
}

bool frame_file_add(void *context, const struct surface *frame, struct error *error)
{
    struct frame_file *file = context;
    if (file->writes_every_frame && !write_frame(file, frame, error))
        return false;
    file->count++;
    file->last = frame;
    progress_show(&file->progress, "Frame %" PRId64 " of %" PRId64 " (%" PRId64 "%%)", file->count,
                  file->expected, 100 * file->count / file->expected);
    return true;
}

bool frame_file_complete(struct frame_file *file, struct error *error)
{
    return file->writes_every_frame || !file->last || write_frame(file, file->last, error);
}
