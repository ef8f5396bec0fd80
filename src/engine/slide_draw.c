#include "engine/slide_draw.h"

/* One frame of a slide, in the coordinates of the box. */
struct placed_slide {
    struct picture *const *picture; /* NULL if there is no slide */
    struct transform transform;
    struct rect clip;
    bool is_opaque;  /* everywhere in the clip */
    bool needs_clip; /* it may be larger than its own rectangle */
};

static flicks zoom_time(const struct slideshow_plan *plan)
{
    return plan->time.num / plan->time.den + plan->transition.time;
}

/* After a resize, a slide that was made for the old box is scaled until its successor arrives. */
static struct rect place_in_box(const struct slide *slide, struct size box)
{
    struct rect old = fit_place(FIT_CONTAIN, slide->box, box), place = slide->place;
    return (struct rect){old.x + mul_div_round(place.x, old.width, slide->box.width),
                         old.y + mul_div_round(place.y, old.height, slide->box.height),
                         mul_div_round(place.width, old.width, slide->box.width),
                         mul_div_round(place.height, old.height, slide->box.height)};
}

/*
 * The smooth filter fades the outer half of each edge pixel. If the picture is enlarged that is
 * wide enough to see, so it is left outside.
 */
static int64_t scale_onto(int length, int onto, fixed zoom, enum filter filter)
{
    bool hides_edge = filter == FILTER_SMOOTH && length > 1 && length < onto;
    return min64(mul_div_round(onto, zoom, length - hides_edge), INT32_MAX);
}

/* Maps a picture of this size onto `place`, enlarged by `zoom` about its centre. */
static struct transform map_onto(struct size size, struct rect place, fixed zoom,
                                 enum filter filter)
{
    int64_t x = scale_onto(size.width, place.width, zoom, filter);
    int64_t y = scale_onto(size.height, place.height, zoom, filter);
    struct fine_point origin = fine_point_of((struct point){place.x, place.y});
    origin.x += ((int64_t)place.width * FIXED_ONE - size.width * x) / 2;
    origin.y += ((int64_t)place.height * FIXED_ONE - size.height * y) / 2;
    return (struct transform){.xx = x, .yy = y, .origin = origin};
}

static struct placed_slide place_slide(const struct layer *layer, struct slide_view view,
                                       struct transition_part part, flicks *steady_for)
{
    const struct slideshow_plan *plan = layer->plan->data;
    const struct slide *slide = view.slide;
    if (!slide)
        return (struct placed_slide){0};
    struct shown_frame frame = animation_at(&slide->animation, view.age);
    if (frame.until != NEVER)
        *steady_for = min64(*steady_for, frame.until - view.age);
    if (plan->zoom != FIXED_ONE && view.age < zoom_time(plan))
        *steady_for = 0;
    fixed zoom = FIXED_ONE + mul_div_round(min64(view.age, zoom_time(plan)), plan->zoom - FIXED_ONE,
                                           zoom_time(plan));
    struct rect place = rect_moved(place_in_box(slide, plan->size), part.offset.x, part.offset.y);
    const struct picture *picture = slide->pictures[frame.picture];
    return (struct placed_slide){
        .picture = &slide->pictures[frame.picture],
        .transform = map_onto(slide->size, place, zoom, layer->plan->style.filter),
        .clip = rect_intersect(place, part.area),
        .needs_clip = !size_equal(slide->size, rect_size(place)) || plan->zoom != FIXED_ONE,
        .is_opaque = !picture->has_clear && !picture->has_translucent &&
                     size_equal(rect_size(picture->box), slide->size),
    };
}

static bool draw_part(struct list_builder *builder, const struct placed_slide *slide,
                      struct rect clip, uint8_t opacity)
{
    if (!slide->picture || rect_is_empty(clip))
        return true;
    const struct draw_state box = builder->state;
    if (!builder_clip(builder, clip))
        return false;
    builder->state.transform = transform_multiply(&box.transform, &slide->transform);
    if (!builder_begin(builder, slide->picture, 1, 1))
        return false;
    builder_add(builder, 0, (struct point){0}, opacity);
    builder_end(builder);
    builder->state = box;
    return true;
}

/* Draws what lies above, below, left and right of `hole`, which is inside the slide or empty. */
static bool draw_around(struct list_builder *builder, const struct placed_slide *slide,
                        struct rect hole, uint8_t opacity)
{
    struct rect all = slide->clip;
    if (rect_is_empty(hole))
        return draw_part(builder, slide, all, opacity);
    int right = hole.x + hole.width, bottom = hole.y + hole.height;
    const struct rect parts[] = {
        {all.x, all.y, all.width, hole.y - all.y},
        {all.x, bottom, all.width, all.y + all.height - bottom},
        {all.x, hole.y, hole.x - all.x, hole.height},
        {right, hole.y, all.x + all.width - right, hole.height},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!draw_part(builder, slide, parts[i], opacity))
            return false;
    return true;
}

/* Adds up the two slides, each with its opacity, and blends the sum once. */
static bool draw_sum(struct list_builder *builder, const struct placed_slide slides[2],
                     struct rect clip, const uint8_t opacities[2], struct picture *pictures[2])
{
    if (!slides[0].picture || !slides[1].picture || rect_is_empty(clip))
        return true;
    const struct draw_state box = builder->state;
    if (!builder_clip(builder, clip) || !builder_begin_sum(builder, pictures, 2, 2))
        return false;
    for (int i = 0; i < 2; i++) {
        pictures[i] = *slides[i].picture;
        builder->state.transform = transform_multiply(&box.transform, &slides[i].transform);
        builder_add(builder, i, (struct point){0}, opacities[i]);
    }
    builder_end(builder);
    builder->state = box;
    return true;
}

/*
 * A true mix of the two slides, each over the background. Where an opaque slide covers the other,
 * drawing it over the other at full strength gives that mix, and is quicker than a sum.
 */
static bool draw_fade(struct list_builder *builder, const struct placed_slide slides[2],
                      uint8_t progress, struct picture *pictures[2])
{
    const uint8_t opacities[2] = {255 - progress, progress};
    struct rect overlap = rect_intersect(slides[0].clip, slides[1].clip);
    int top = slides[1].is_opaque, under = !top;
    if (!builder_fade(builder, builder->opacity))
        return false;
    if (slides[top].is_opaque && builder->layer->plan->style.blend == BLEND_NORMAL)
        return draw_around(builder, &slides[under], overlap, opacities[under]) &&
               draw_part(builder, &slides[under], overlap, 255) &&
               draw_part(builder, &slides[top], slides[top].clip, opacities[top]);
    /* In one piece, no seam shows in a layer that is turned. */
    if (!rect_is_empty(overlap) && !slides[0].needs_clip && !slides[1].needs_clip)
        return draw_sum(builder, slides, rect_union(slides[0].clip, slides[1].clip), opacities,
                        pictures);
    return draw_around(builder, &slides[0], overlap, opacities[0]) &&
           draw_around(builder, &slides[1], overlap, opacities[1]) &&
           draw_sum(builder, slides, overlap, opacities, pictures);
}

bool slide_draw(struct list_builder *builder, const struct slideshow_plan *plan,
                const struct slide_views *views, flicks *steady_for)
{
    fixed progress = views->in_transition
                         ? transition_progress(&plan->transition, views->incoming.age)
                         : FIXED_ONE;
    struct transition_layout layout =
        transition_lay_out(plan->transition.kind, progress, rect_of_size(plan->size));
    *steady_for = views->in_transition ? 0 : NEVER;
    struct placed_slide slides[2] = {
        [1] = place_slide(builder->layer, views->incoming, layout.incoming, steady_for)};
    if (views->in_transition)
        slides[0] = place_slide(builder->layer, views->outgoing, layout.outgoing, steady_for);
    if (layout.opacity < 255)
        return draw_fade(builder, slides, layout.opacity, views->mixed_pictures);
    return draw_part(builder, &slides[0], slides[0].clip, builder->opacity) &&
           draw_part(builder, &slides[1], slides[1].clip, builder->opacity);
}
