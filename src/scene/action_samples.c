#include "scene/action_samples.h"

#include <stdio.h>
#include <string.h>

#include "scene/actions.h"

/* No section can have this name, because of its semicolon. */
#define PLACEHOLDER "NAME;"
static const char *const samples[] = {"1", PLACEHOLDER, "1s", "off", "linear"};

/* An action with more values, or a longer one, is checked only when it runs. */
#define MAX_VALUES 5
#define MAX_LINE_BYTES 1024

/* One sample for each value. All zeros is the first mix. */
struct mix {
    size_t count;
    size_t choices[MAX_VALUES]; /* indexes into `samples` */
    size_t offsets[MAX_VALUES]; /* in `line` */
    char line[MAX_LINE_BYTES];
};

bool action_word_is_placeholder(const char *word)
{
    return strstr(word, PLACEHOLDER);
}

/* False if the operands are over the limits. */
static bool write_line(struct mix *mix, const struct text_template *operands)
{
    size_t length = 0;
    mix->count = 0;
    for (const struct template_part *part = &operands->first; part; part = part->next) {
        if (part->reference && mix->count == MAX_VALUES)
            return false;
        const char *sample = part->reference ? samples[mix->choices[mix->count]] : "";
        if (part->reference)
            mix->offsets[mix->count++] = length + strlen(part->text);
        length += snprintf(mix->line + length, MAX_LINE_BYTES - length, "%s%s", part->text, sample);
        if (length >= MAX_LINE_BYTES)
            return false;
    }
    return true;
}

/* Goes to the next mix that differs within the bytes that were read. False after the last. */
static bool next_mix(struct mix *mix, size_t read_bytes)
{
    for (size_t i = mix->count; i-- > 0; mix->choices[i] = 0)
        if (mix->offsets[i] < read_bytes && ++mix->choices[i] < COUNT_OF(samples))
            return true;
    return false;
}

static size_t count_words(const char *text)
{
    size_t count = 0;
    for (; *(text += strspn(text, " \t")); text += strcspn(text, " \t"))
        count++;
    return count;
}

bool action_check_with_samples(const struct action_parser *parser,
                               const struct text_template *operands)
{
    struct mix mix = {0};
    size_t fewest_unread = SIZE_MAX;
    while (write_line(&mix, operands)) {
        char line[MAX_LINE_BYTES]; /* parsing overwrites it */
        memcpy(line, mix.line, sizeof line);
        struct error error;
        struct action_parser trial = {parser->scene, FROM_SAMPLES, parser->type, line, &error};
        if (action_parse_operands(&trial, &(struct action){0}))
            return true;
        if (count_words(trial.rest) < fewest_unread) {
            fewest_unread = count_words(trial.rest);
            *parser->error = error;
            error_locate(parser->error, "tried as \"%s %.60s\"", parser->type->name, mix.line);
        }
        /* A parser may look at the first byte that it has not read. */
        if (!next_mix(&mix, trial.rest - line + 1))
            return false;
    }
    return true;
}
