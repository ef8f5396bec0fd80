/* Renders a text into pictures. */
#pragma once

#include "base/rendered_text.h"
#include "text/text_style.h"

/* Returns one reference to the result, which may outlive the fonts but not the budget. */
struct rendered_text *text_render(const struct text_style *style, const char *text,
                                  struct budget *budget, struct error *error);
