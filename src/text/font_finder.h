/* Finds installed fonts through fontconfig. */
#pragma once

#include "text/font_coverage.h"
#include "text/font_list.h"

struct font_finder;

/* The strings last as long as the finder. */
struct font_match {
    struct installed_font font; /* its path is NULL if there is no match */
    int face;
};

static inline int installed_weight(const struct font_request *request)
{
    return request->weight > 0 ? request->weight : FONT_WEIGHT_NORMAL;
}

/* Reads fontconfig's configuration. Where there is none, no font is installed. */
struct font_finder *font_finder_create(struct error *error);
void font_finder_destroy(struct font_finder *finder);

/*
 * The face of a family, or of a generic name such as "serif", that is nearest to the request's
 * weight, style and language. It is an error if the family is not installed.
 */
bool font_finder_family(struct font_finder *finder, const char *family,
                        const struct font_request *request, struct font_match *match,
                        struct error *error);

/*
 * The best font that has the cluster, by the request's weight, style and language. The request
 * must stay unchanged at its address as long as the finder lasts.
 */
bool font_finder_cluster(struct font_finder *finder, const uint32_t *cluster, size_t length,
                         const struct font_request *request, struct font_match *match,
                         struct error *error);
