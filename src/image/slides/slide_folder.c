#include "image/slides/slide_folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "image/slides/caption.h"
#include "image/slides/file_ends.h"

/*
 * A file with an odd end is decoded to see whether it is cut off. Some phones append data to every
 * photo, so once this many such files have been good in one look, the others are taken to be good.
 */
#define MAX_GOOD_ODD_ENDS 4

/* An unchanged file is tried again after these times, since a read error or a lack of memory may
 * pass. */
#define RECHECK_SYSTEM_FAULT_NS (10 * NS_PER_SECOND)
#define RECHECK_INPUT_FAULT_NS (600 * NS_PER_SECOND)

/* One look at the folder. */
struct look {
    struct listing listing;
    int good_odd_ends;
    const struct video_prober *prober;
    struct budget *budget;
    const struct log *log;
};

static void join(char path[PATH_MAX], const struct listing *listing, const char *name)
{
    snprintf(path, PATH_MAX, "%s%s", listing->folder, name);
}

static void report_once(struct listed_file *file, const struct log *log, const struct error *error,
                        const char *result)
{
    if (!file->is_reported)
        log_line(log, "%s; %s", error->message, result);
    file->is_reported = true;
}

/* A file that has gone is not broken, and neither is one whose load was cancelled. */
void slide_folder_note_failure(struct listed_file *file, const char *path,
                               const struct budget *budget, const struct log *log,
                               const struct error *error)
{
    if (access(path, F_OK) != 0 || !cancel_check(budget->cancel, &(struct error){0}))
        return;
    file->is_checked = file->is_broken = true;
    file->recheck_ns = monotonic_ns() + (error->fault == FAULT_SYSTEM ? RECHECK_SYSTEM_FAULT_NS
                                                                      : RECHECK_INPUT_FAULT_NS);
    report_once(file, log, error, "the slideshow skips it");
}

/* A file that is still being copied changes with each look, and is reported only once. */
static void recall(struct listed_file *file, const struct listing *before)
{
    const struct listed_file *old = listing_find(before, file->name);
    if (!old)
        return;
    file->is_reported = old->is_reported;
    if (old->version == file->version && (!old->is_broken || monotonic_ns() < old->recheck_ns)) {
        file->is_checked = old->is_checked;
        file->is_broken = old->is_broken;
        file->recheck_ns = old->recheck_ns;
        file->video = old->video;
    }
}

static bool decodes(const char *path, const struct budget *budget, struct error *error)
{
    const struct slide_layout tiny = {.box = {1, 1}, .zoom = FIXED_ONE};
    struct budget own = {.limit_bytes = budget->limit_bytes,
                         .used_bytes = budget->used_bytes,
                         .cancel = budget->cancel};
    struct slide_picture picture;
    bool done = slide_picture_load(&picture, path, &tiny, &own, error);
    frame_set_finish(&picture.frames);
    return done;
}

static bool check_picture(struct look *look, const char *path, struct error *error)
{
    bool looks_whole = false, is_good = file_ends_check(path, &looks_whole, error);
    if (is_good && !looks_whole && look->good_odd_ends < MAX_GOOD_ODD_ENDS) {
        is_good = decodes(path, look->budget, error);
        look->good_odd_ends += is_good;
    }
    return is_good;
}

static void check(struct look *look, struct listed_file *file)
{
    char path[PATH_MAX];
    join(path, &look->listing, file->name);
    struct error error;
    budget_notify_watched_file(look->budget, path);
    bool is_good = file->kind == LISTED_VIDEO
                       ? look->prober->probe(path, &file->video, look->budget->cancel, &error)
                       : check_picture(look, path, &error);
    file->is_checked = is_good;
    if (!is_good)
        slide_folder_note_failure(file, path, look->budget, look->log, &error);
}

static struct listed_file *find_caption(const struct listing *listing, const char *picture)
{
    static const char *const extensions[] = {"txt", "TXT"};
    int stem_length = (int)(strrchr(picture, '.') - picture);
    struct listed_file *file = NULL;
    for (size_t i = 0; !file && i < COUNT_OF(extensions); i++) {
        char name[NAME_MAX + 1];
        snprintf(name, sizeof name, "%.*s.%s", stem_length, picture, extensions[i]);
        file = listing_find(listing, name);
    }
    return file;
}

/* NULL if the picture has no caption, or if that cannot be read. */
static char *read_caption(const struct look *look, const char *picture)
{
    struct listed_file *file = find_caption(&look->listing, picture);
    if (!file)
        return NULL;
    char path[PATH_MAX];
    join(path, &look->listing, file->name);
    struct error error;
    char *caption = caption_read(path, &error);
    if (caption)
        file->is_reported = false;
    else
        report_once(file, look->log, &error, "the slide has no caption");
    return caption;
}

static bool add_slide(struct look *look, struct listed_file *file, struct slide_list *list,
                      struct error *error)
{
    if (!file->is_checked)
        check(look, file);
    if (!file->is_checked || file->is_broken)
        return true;
    char *caption = read_caption(look, file->name);
    bool done = slide_list_add(list, file->name, file->version, file->video.duration,
                               caption ? caption : "");
    free(caption);
    return done || fail_memory(error);
}

static void report_format(struct slide_folder *folder, const struct look *look, const char *name)
{
    if (!folder->has_reported_format)
        log_line(look->log,
                 "%s%s: HEIC, AVIF and TIFF are not read, so the slideshow skips such files; save "
                 "them as JPEG or PNG",
                 look->listing.folder, name);
    folder->has_reported_format = true;
}

static bool can_play(struct slide_folder *folder, const struct look *look,
                     const struct listed_file *file)
{
    struct error error;
    if (file->kind != LISTED_VIDEO || folder->prober.is_installed(&error))
        return listed_file_is_slide(file);
    if (!folder->has_reported_prober)
        log_line(look->log, "%s%s: %s; until then the slideshow skips videos", look->listing.folder,
                 file->name, error.message);
    folder->has_reported_prober = true;
    return false;
}

static bool add_files(struct slide_folder *folder, struct look *look, struct slide_list *list,
                      struct error *error)
{
    struct listed_file *files = look->listing.files.items;
    for (size_t i = 0; i < look->listing.files.count; i++)
        recall(&files[i], &folder->listing);
    for (size_t i = 0; i < look->listing.files.count; i++) {
        if (files[i].kind == LISTED_UNREAD_PICTURE)
            report_format(folder, look, files[i].name);
        if ((can_play(folder, look, &files[i]) && !add_slide(look, &files[i], list, error)) ||
            !budget_poll(look->budget, CANCEL_POLL_WORK / 16, error))
            return false;
    }
    return slide_list_close(list) || fail_memory(error);
}

static bool fail_empty(const struct slide_folder *folder, struct error *error)
{
    if (!folder->has_reported_prober || folder->prober.is_installed(error))
        return fail_input(error,
                          "\"%s\" has no picture to show; add a JPEG, PNG, GIF, WebP or BMP file",
                          folder->path);
    error_locate(error, "\"%s\" has no picture to show", folder->path);
    return false;
}

bool slide_folder_list(struct slide_folder *folder, struct slide_list *list, struct budget *budget,
                       const struct log *log, struct error *error)
{
    *list = (struct slide_list){0};
    struct look look = {.prober = &folder->prober, .budget = budget, .log = log};
    bool done = listing_read(&look.listing, folder->path, budget->cancel, error) &&
                add_files(folder, &look, list, error);
    if (!done) {
        listing_finish(&look.listing);
        return false;
    }
    listing_finish(&folder->listing);
    folder->listing = look.listing;
    return list->files.count > 0 || fail_empty(folder, error);
}

struct listed_file *slide_folder_find(const struct slide_folder *folder, const char *name,
                                      char path[PATH_MAX])
{
    join(path, &folder->listing, name);
    return listing_find(&folder->listing, name);
}

bool slide_folder_load(struct slide_folder *folder, const char *name,
                       const struct slide_layout *layout, struct slide_picture *picture,
                       struct budget *budget, const struct log *log)
{
    *picture = (struct slide_picture){0};
    char path[PATH_MAX];
    struct listed_file *file = slide_folder_find(folder, name, path);
    if (!file)
        return false;
    struct error error;
    bool done = slide_picture_load(picture, path, layout, budget, &error);
    if (done)
        file->is_reported = false;
    else
        slide_folder_note_failure(file, path, budget, log, &error);
    return done;
}

void slide_folder_finish(struct slide_folder *folder)
{
    listing_finish(&folder->listing);
}
