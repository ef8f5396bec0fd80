#include "image/json.h"

#include <string.h>

struct reader {
    struct bytes rest;
    struct budget *budget;
    struct error *error;
    bool cancelled;
};

/* Returning 0 ends the text for jansson. */
static size_t read_bytes(void *buffer, size_t capacity, void *context)
{
    struct reader *reader = context;
    size_t count = min64(capacity, reader->rest.size);
    reader->cancelled = reader->cancelled || !budget_poll(reader->budget, count, reader->error);
    if (reader->cancelled || count == 0)
        return 0;
    memcpy(buffer, reader->rest.data, count);
    reader->rest = (struct bytes){reader->rest.data + count, reader->rest.size - count};
    return count;
}

bool json_parse(struct bytes text, size_t flags, json_t **root, json_error_t *json_error,
                struct budget *budget, struct error *error)
{
    struct reader reader = {.rest = text, .budget = budget, .error = error};
    *json_error = (json_error_t){0};
    *root = json_load_callback(read_bytes, &reader, flags, json_error);
    if (reader.cancelled) {
        json_decref(*root);
        *root = NULL;
        return false;
    }
    bool out_of_memory =
        !*root && (!json_error->text[0] || json_error_code(json_error) == json_error_out_of_memory);
    return !out_of_memory || fail_memory(error);
}
