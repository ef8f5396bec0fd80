/* The value `KIND TIME [EASE]`. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "engine/transition.h"
#include "scene/scan.h"
#include "scene/values.h"

static const char *const kinds[TRANSITION_KIND_COUNT + 1] = {
    [TRANSITION_FADE] = "fade",
    [TRANSITION_SLIDE_LEFT] = "slide-left",
    [TRANSITION_SLIDE_RIGHT] = "slide-right",
    [TRANSITION_SLIDE_UP] = "slide-up",
    [TRANSITION_SLIDE_DOWN] = "slide-down",
    [TRANSITION_WIPE_LEFT] = "wipe-left",
    [TRANSITION_WIPE_RIGHT] = "wipe-right",
    [TRANSITION_WIPE_UP] = "wipe-up",
    [TRANSITION_WIPE_DOWN] = "wipe-down",
};

#define MAX_PART_BYTES 128

/* Copies the next word to the end of `part`, and moves *text past it and any blanks. */
static void take_word(const char **text, char part[MAX_PART_BYTES])
{
    size_t length = 0, used = strlen(part);
    while ((*text)[length] && !isblank((unsigned char)(*text)[length]) &&
           strncmp(*text + length, NO_BREAK_SPACE, 2) != 0)
        length++;
    snprintf(part + used, MAX_PART_BYTES - used, "%.*s", (int)length, *text);
    *text += length;
    scan_word(text, "");
}

static void take_direction(const char **text, char kind[MAX_PART_BYTES])
{
    if (isalpha((unsigned char)**text)) {
        snprintf(kind + strlen(kind), MAX_PART_BYTES - strlen(kind), "-");
        take_word(text, kind);
    }
}

/* A time may have a blank before its unit, as in `500 ms`. */
static bool take_time(const char **text, flicks *time, struct error *error)
{
    char part[MAX_PART_BYTES] = "";
    take_word(text, part);
    if (!parse_time(part, time, error)) {
        take_word(text, part);
        if (!parse_time(part, time, &(struct error){0}))
            return false;
    }
    return true;
}

bool parse_transition(const char *text, void *value, struct error *error)
{
    struct transition *transition = value;
    *transition = (struct transition){0};
    if (is_word(text, "off") || is_word(text, "none"))
        return true;

    const char *at = text;
    char name[MAX_PART_BYTES] = "";
    int kind = 0, ease = EASE_LINEAR;
    take_word(&at, name);
    if (is_word(name, "slide") || is_word(name, "wipe")) /* the direction is a word of its own */
        take_direction(&at, name);
    if (!parse_choice(name, kinds, &kind, error))
        return false;
    if (scan_end(&at))
        return fail_input(error, "the transition has no time; write %s 500ms", kinds[kind]);
    if (!take_time(&at, &transition->time, error) ||
        (!scan_end(&at) && !parse_ease(at, &ease, error)))
        return false;
    transition->kind = kind;
    transition->ease = ease;
    return true;
}
