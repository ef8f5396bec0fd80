/* A layer that shows a QR code. */
#pragma once

#include "engine/layer.h"
#include "engine/template.h"

/* What the plan's maker returns for a text. */
struct qr_content {
    struct content content;
    struct picture *picture;
};

struct qr_plan {
    struct size size;
    const struct text_template *text;
    struct picture *picture; /* of a text with no references; otherwise NULL */
    const struct content_maker *maker;
};

extern const struct layer_ops qr_layer_ops;
