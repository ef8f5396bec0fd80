/* What the readers of sections share while a scene loads. */
#pragma once

#include <stddef.h>

#include "engine/group.h"
#include "scene/document.h"
#include "scene/scene.h"

struct scene_parser {
    struct scene *scene;
    const struct scene_request *request;
    const char *file; /* for messages, and for paths to count from */
    struct diagnostics *diagnostics;

    struct frame_set_request
        demo_picture; /* if it has a name, it stands in for any [image]'s file */
    int filter;       /* for pictures that name none */
    struct layer_plan *layers;
    struct timer_plan *timers;
    int64_t sprite_count;
    bool filter_is_used; /* an image or a map is scaled with `filter` */
    const struct group_plan *colliding_groups[MAX_COLLIDING_GROUPS]; /* by collision_index */
    int colliding_group_count;
};

/* One key of a section, and the field of the section's struct that it fills. */
struct key {
    const char *name;
    value_parser *parse;
    size_t offset;
};

/* A key that may be repeated, and that read_actions() reads. */
#define ACTIONS_KEY(name)                                                                          \
    {                                                                                              \
        name, NULL, 0                                                                              \
    }

/* A table of keys, which ends with a zero row, and the struct that it describes. */
struct key_table {
    const struct key *keys;
    void *fields;
};

/* Fills the fields and adds the mistakes. The tables end with a zero row. True if all was well. */
bool read_keys(struct scene_parser *parser, const struct section *section,
               const struct key_table *tables);

/* False if it is `none`, or a mistake. */
bool read_action_entry(struct scene_parser *parser, const struct entry *entry,
                       struct action *action);

/* The actions on each line of a section that has this key. */
struct action_list read_actions(struct scene_parser *parser, const struct section *section,
                                const char *key);

/* NULL if the section does not have the key. */
const struct entry *find_entry(const struct section *section, const char *key);

/* Adds a mistake on the line of a key, or if that is missing or NULL, on that of the heading. */
void parser_add_error(struct scene_parser *parser, const struct section *section, const char *key,
                      struct error error);
void parser_errorf(struct scene_parser *parser, const struct section *section, const char *key,
                   const char *format, ...) PRINTF_LIKE(4);

/*
 * Warns that the keys in a list such as "edge, area" have no effect, on each line of the section
 * that sets one. `cause` follows the word "because", and `cure` comes before ", or remove this
 * line"; it may be NULL.
 */
void warn_no_effect(struct scene_parser *parser, const struct section *section, const char *keys,
                    const char *cause, const char *cure);
void warn_entry_no_effect(struct scene_parser *parser, const struct entry *entry, const char *cause,
                          const char *cure);

/* Whether the section has the key. If not, that is a mistake, and `example` is the cure. */
bool require_key(struct scene_parser *parser, const struct section *section, const char *key,
                 const char *example);

/* Counts sprites or particles towards the limit. Passing it is a mistake, of this key. */
void add_to_sprite_limit(struct scene_parser *parser, const struct section *section,
                         const char *key, int64_t count);

#define NAME_BYTES 256

/* Takes the first of some names that commas or spaces part. False if there is none. */
bool next_list_item(const char **list, char name[NAME_BYTES]);

/* Adds the error for a failed allocation. Returns NULL. */
void *parser_out_of_memory(struct scene_parser *parser);

/* Memory that lasts as long as the scene. If there is none, that is a mistake. */
void *parser_alloc(struct scene_parser *parser, size_t count, size_t item_bytes);

/* An empty reel that the scene will finish. If there is no memory, that is a mistake. */
struct frame_set *parser_add_frame_set(struct scene_parser *parser);
