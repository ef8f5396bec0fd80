/* Draws texts while a scene plays. A character that no font has is a box, with one warning. */
#pragma once

#include "scene/content_job.h"
#include "scene/names.h"
#include "text/text_render.h"

/* The request is a text in UTF-8, which has no escapes. The content is a struct text_content. */
struct text_maker {
    struct content_maker maker;
    struct text_style style;
    const char *kind, *name; /* of its section, for the log */
};

/* The style's fonts must be open. */
struct text_maker text_maker_of(const struct text_style *style, const struct name *section);

/* For other makers on QUEUE_TEXT. Returns one reference, which counts its own memory. */
struct rendered_text *content_job_render_text(struct content_job *job,
                                              const struct text_style *style, const char *text,
                                              struct error *error);

/* The style with which the scene draws a text that is not in its file. */
struct text_style text_style_for_live_text(struct scene *scene, const struct text_style *style);
