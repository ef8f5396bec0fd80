/*
 * Parsers for the values of scene keys and options. Each fills the type named beside it, or fails
 * with a message that quotes the text and gives a valid example.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "engine/easing.h"
#include "engine/plan.h"

enum hud_mode {
    HUD_LAG,
    HUD_TIME,
    HUD_OFF,
    HUD_MODE_COUNT,
};

typedef bool value_parser(const char *text, void *value, struct error *error);

value_parser parse_text;         /* const char *, which is `text` itself */
value_parser parse_file_name;    /* the same, but not empty */
value_parser parse_switch;       /* bool */
value_parser parse_count;        /* int32_t, up to MAX_SPRITES */
value_parser parse_decimal;      /* int64_t, in millionths */
value_parser parse_seed;         /* struct seed */
value_parser parse_size;         /* struct size */
value_parser parse_size_or_fill; /* the same, or SIZE_FILL */
value_parser parse_area;         /* struct rect */
value_parser parse_edge;         /* int, an enum edge */
value_parser parse_fit;          /* int, an enum fit */
value_parser parse_box_fit;      /* the same for a box that cuts, so "crop" is FIT_COVER */
value_parser parse_filter;       /* int, an enum filter */
value_parser parse_color;        /* color */
value_parser parse_time;         /* flicks */
value_parser parse_exact_time;   /* struct ratio, in flicks */
value_parser parse_interval;     /* the same, but above 0 */
value_parser parse_rate;         /* struct ratio, in Hz */
value_parser parse_position;     /* struct placement, except its anchor */
value_parser parse_offset;       /* fixed[2]: a position that is not random */
value_parser parse_velocity;     /* struct velocity */
value_parser parse_speed;        /* struct speed_range */
value_parser parse_ease;         /* int, an enum ease */
value_parser parse_opacity;      /* fixed, from 0 to FIXED_ONE */
value_parser parse_volume;       /* the same */
value_parser parse_brightness;   /* the same */
value_parser parse_scale;        /* fixed[2], for x and y */
value_parser parse_angle;        /* fixed, in degrees */
value_parser parse_transition;   /* struct transition */
value_parser parse_angle_range;  /* the `angle` and `angle_spread` of a struct layer_plan */
value_parser parse_spin;         /* struct spin_range */
value_parser parse_hud;          /* int, an enum hud_mode */

#define SIZE_FILL ((struct size){-1, -1})

struct seed {
    bool given;
    uint64_t value;
};

/* Helpers for other parsers. */
bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value,
                   struct error *error);

bool parse_int(const char *text, int low, int high, int *value, struct error *error);

/* Sets *index to the word that the text matches. `words` ends with NULL. */
bool parse_choice(const char *text, const char *const *words, int *index, struct error *error);

/* Reports that the text is not `wanted`, with a hint for common typing errors. Returns false. */
bool fail_value(struct error *error, const char *text, const char *wanted);

/* The same for suggestion->typed, but names the nearest valid word if there is one. */
bool fail_word(struct error *error, struct suggestion *suggestion, const char *wanted);

/* Whether the text is exactly this word, ignoring blanks and letter case. */
bool is_word(const char *text, const char *word);

/* Refuses a text that a variable cannot hold: one that is not UTF-8, or is too long. */
bool check_value_text(const char *text, struct error *error);
