/* UTF-8 decoding, text that is safe to print, and suggestions for mistyped words. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define NO_BREAK_SPACE "\xc2\xa0"

/* Decodes one code point and advances *text. For invalid UTF-8, skips one byte and returns -1. */
int32_t utf8_next(const char **text);

/* The line, from 1, of the byte at `offset`. A line ends with LF, CRLF or CR. */
size_t text_line_number(const char *text, size_t offset);

/* Replaces control characters and invalid UTF-8 with '?', so the text is safe for a terminal. */
void text_clean(char *text);

/* vsnprintf, then text_clean. */
void text_format_line(char *line, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* Finds the word that a mistyped one meant. Set `typed`, then offer every valid word. */
struct suggestion {
    const char *typed;
    const char *best;  /* the nearest word, or NULL while none is near enough */
    size_t distance;   /* of `best`, in edits */
    char offered[800]; /* the words with commas between, as many as fit */
    char advice[900];
};

void suggestion_offer(struct suggestion *suggestion, const char *word);

/*
 * The end of an error message: `did you mean "WORD"?`, or if no word is near enough, the formatted
 * text. It lasts as long as the suggestion.
 */
const char *suggestion_advice(struct suggestion *suggestion, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Appends a word to a list for a message, after a comma unless it is the first. */
void text_list_add(char *list, size_t size, const char *word);
