/* A text that grows. It keeps its memory when it is cleared, so reusing it allocates nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty text. */
struct text_buffer {
    char *bytes;             /* ends with a NUL; NULL until there is a capacity */
    size_t length, capacity; /* in bytes */
};

/* These return false, with no change, if memory ran out. `text` must not lie in the buffer. */
bool text_buffer_reserve(struct text_buffer *buffer, size_t length);
bool text_buffer_append(struct text_buffer *buffer, const char *text, size_t length);
bool text_buffer_set(struct text_buffer *buffer, const char *text);

/* Shortens the text to `length` bytes. */
void text_buffer_truncate(struct text_buffer *buffer, size_t length);

void text_buffer_finish(struct text_buffer *buffer);

/* Never NULL. */
static inline const char *text_buffer_text(const struct text_buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}
