#include "image/slides/slide_picture.h"

#include "image/decode.h"

/* An animation whose frames would take more than this shows only its first. */
#define MAX_ANIMATION_BYTES (64 << 20)

struct picture_facts {
    struct size size;
    size_t frame_count;
};

static bool read_facts(struct bytes file, struct picture_facts *facts, struct budget *budget,
                       struct error *error)
{
    struct decoder decoder;
    bool done = decoder_init(&decoder, file, budget, error);
    *facts = (struct picture_facts){decoder.size, 1};
    if (done && decoder.header.is_animated) {
        struct frame_decoder *frames = decoder.codec->open_frames(file, budget, error);
        done = frames;
        if (done) {
            facts->frame_count = frames->frame_count;
            frame_decoder_destroy(frames);
        }
    }
    decoder_finish(&decoder);
    return done;
}

static struct size zoomed(struct size size, fixed zoom)
{
    zoom = min64(zoom, (int64_t)MAX_SIDE * FIXED_ONE / max64(1, max64(size.width, size.height)));
    return (struct size){mul_div_round(size.width, zoom, FIXED_ONE),
                         mul_div_round(size.height, zoom, FIXED_ONE)};
}

/* Asks for the part that lies in the box, with a pixel for each pixel of it at the full zoom. */
static struct rect request_scaled(struct frame_set_request *request, struct rect place,
                                  const struct slide_layout *layout)
{
    struct rect seen = rect_intersect(place, rect_of_size(layout->box));
    request->crop = request->use_fit = !size_equal(rect_size(seen), rect_size(place));
    request->fit = layout->fit;
    request->size = zoomed(rect_size(seen), layout->fit == FIT_CENTER ? FIXED_ONE : layout->zoom);
    return seen;
}

/* A small animation keeps its own size, and is enlarged as it is drawn. */
static bool load(struct slide_picture *picture, struct frame_set_request request,
                 struct picture_facts facts, const struct slide_layout *layout,
                 struct budget *budget, struct error *error)
{
    struct frame_set_request scaled = request;
    struct rect place = fit_place(layout->fit, facts.size, layout->box);
    picture->place = request_scaled(&scaled, place, layout);
    uint64_t own_bytes = bitmap_bytes(facts.size), scaled_bytes = bitmap_bytes(scaled.size);
    if (facts.frame_count == 1)
        return frame_set_load(&picture->frames, &scaled, budget, error);
    if (min64(own_bytes, scaled_bytes) > MAX_ANIMATION_BYTES / (int64_t)facts.frame_count) {
        scaled.grid = (struct grid){.frame = facts.size, .frame_count = 1};
    } else if (own_bytes < scaled_bytes) {
        picture->place = place;
        scaled = request;
    }
    return frame_set_load(&picture->frames, &scaled, budget, error);
}

bool slide_picture_load(struct slide_picture *picture, const char *path,
                        const struct slide_layout *layout, struct budget *budget,
                        struct error *error)
{
    *picture = (struct slide_picture){0};
    struct frame_set_request request = {.name = path, .filter = layout->filter};
    if (!budget_read_file(budget, path, &request.contents, error))
        return false;
    struct picture_facts facts;
    bool done = read_facts(request.contents, &facts, budget, error);
    if (!done)
        error_locate(error, "%s", path);
    done = done && load(picture, request, facts, layout, budget, error);
    budget_release_file(budget, &request.contents);
    return done;
}
