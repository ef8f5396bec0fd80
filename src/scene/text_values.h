/* Parsers for the values of text, button and box keys. Each fills the type named beside it. */
#pragma once

#include "scene/values.h"

struct border {
    int width;
    color color;
};

value_parser parse_font_size;   /* int */
value_parser parse_font_weight; /* int */
value_parser parse_font_style;  /* bool, true for italic */
value_parser parse_font_face;   /* int */
value_parser parse_lang;        /* const char *, which is `text` itself */
value_parser parse_text_width;  /* int */
value_parser parse_radius;      /* int */
value_parser parse_align;       /* int, an enum text_align */
value_parser parse_valign;      /* the same */
value_parser parse_line_height; /* struct line_height */
value_parser parse_overflow;    /* int, an enum text_overflow */
value_parser parse_outline;     /* struct text_outline */
value_parser parse_border;      /* struct border */
value_parser parse_shadow;      /* struct text_shadow */
value_parser parse_antialias;   /* bool, true for `off` */
