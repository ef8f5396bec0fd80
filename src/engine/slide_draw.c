#include "engine/slide_draw.h"

#include "engine/placed_picture.h"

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

/* A video has no zoom. */
static struct placed_picture place_video(const struct layer *layer, const struct video *video,
                                         struct transition_part part, flicks *steady_for)
{
    const struct slideshow_plan *plan = layer->plan->data;
    if (!video->picture)
        return (struct placed_picture){0};
    *steady_for = min64(*steady_for, video_steady_for(video, false));
    struct rect place = fit_place(plan->fit, video->size, plan->size);
    return place_picture(&video->picture, rect_size(video->picture->box),
                         rect_moved(place, part.offset.x, part.offset.y), part.area, FIXED_ONE,
                         layer->plan->style.filter);
}

static struct placed_picture place_slide(const struct layer *layer, struct slide_view view,
                                         struct transition_part part, flicks *steady_for)
{
    const struct slideshow_plan *plan = layer->plan->data;
    const struct slide *slide = view.slide;
    if (!slide)
        return (struct placed_picture){0};
    if (slide->video)
        return place_video(layer, slide->video, part, steady_for);
    struct shown_frame frame = animation_at(&slide->animation, view.age);
    if (frame.until != NEVER)
        *steady_for = min64(*steady_for, frame.until - view.age);
    if (plan->zoom != FIXED_ONE && view.age < zoom_time(plan))
        *steady_for = 0;
    fixed zoom = FIXED_ONE + mul_div_round(min64(view.age, zoom_time(plan)), plan->zoom - FIXED_ONE,
                                           zoom_time(plan));
    struct rect place = rect_moved(place_in_box(slide, plan->size), part.offset.x, part.offset.y);
    return place_picture(&slide->pictures[frame.picture], slide->size, place, part.area, zoom,
                         layer->plan->style.filter);
}

/* Draws what lies above, below, left and right of `hole`, which is inside the slide or empty. */
static bool draw_around(struct list_builder *builder, const struct placed_picture *slide,
                        struct rect hole, uint8_t opacity)
{
    struct rect all = slide->clip;
    if (rect_is_empty(hole))
        return placed_picture_draw(builder, slide, all, opacity);
    int right = hole.x + hole.width, bottom = hole.y + hole.height;
    const struct rect parts[] = {
        {all.x, all.y, all.width, hole.y - all.y},
        {all.x, bottom, all.width, all.y + all.height - bottom},
        {all.x, hole.y, hole.x - all.x, hole.height},
        {right, hole.y, all.x + all.width - right, hole.height},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!placed_picture_draw(builder, slide, parts[i], opacity))
            return false;
    return true;
}

/* Adds up the two slides, each with its opacity, and blends the sum once. */
static bool draw_sum(struct list_builder *builder, const struct placed_picture slides[2],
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
static bool draw_fade(struct list_builder *builder, const struct placed_picture slides[2],
                      uint8_t progress, struct picture *pictures[2])
{
    const uint8_t opacities[2] = {255 - progress, progress};
    struct rect overlap = rect_intersect(slides[0].clip, slides[1].clip);
    int top = slides[1].is_opaque, under = !top;
    if (!builder_fade(builder, builder->opacity))
        return false;
    if (slides[top].is_opaque && builder->layer->plan->style.blend == BLEND_NORMAL)
        return draw_around(builder, &slides[under], overlap, opacities[under]) &&
               placed_picture_draw(builder, &slides[under], overlap, 255) &&
               placed_picture_draw(builder, &slides[top], slides[top].clip, opacities[top]);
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
    struct placed_picture slides[2] = {
        [1] = place_slide(builder->layer, views->incoming, layout.incoming, steady_for)};
    if (views->in_transition)
        slides[0] = place_slide(builder->layer, views->outgoing, layout.outgoing, steady_for);
    if (layout.opacity < 255)
        return draw_fade(builder, slides, layout.opacity, views->mixed_pictures);
    return placed_picture_draw(builder, &slides[0], slides[0].clip, builder->opacity) &&
           placed_picture_draw(builder, &slides[1], slides[1].clip, builder->opacity);
}
