#include "base/text_buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* Room for any number, so that a text with a counter in it does not grow digit by digit. */
#define MIN_CAPACITY 64

bool text_buffer_reserve(struct text_buffer *buffer, size_t length)
{
    if (!array_grow(&buffer->bytes, &buffer->capacity,
                    length < MIN_CAPACITY ? MIN_CAPACITY : length + 1, 1))
        return false;
    buffer->bytes[buffer->length] = '\0';
    return true;
}

bool text_buffer_append(struct text_buffer *buffer, const char *text, size_t length)
{
    if (!text_buffer_reserve(buffer, buffer->length + length))
        return false;
    memcpy(buffer->bytes + buffer->length, text, length);
    text_buffer_truncate(buffer, buffer->length + length);
    return true;
}

bool text_buffer_set(struct text_buffer *buffer, const char *text)
{
    size_t length = strlen(text);
    if (!text_buffer_reserve(buffer, length))
        return false;
    buffer->length = 0;
    return text_buffer_append(buffer, text, length);
}

void text_buffer_truncate(struct text_buffer *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->bytes)
        buffer->bytes[length] = '\0';
}

void text_buffer_finish(struct text_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct text_buffer){0};
}
