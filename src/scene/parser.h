/* The state and the helper functions that section readers share while a scene loads. */
#pragma once

#include <stddef.h>

#include "engine/group.h"
#include "scene/document.h"
#include "scene/scene.h"

struct scene_parser {
    struct scene *scene;
    const struct scene_request *request;
    const char *file; /* the scene's own; for a relative path use parser_file_of() */
    source_files sources;
    struct diagnostics *diagnostics;

    struct layer_plan *layers; /* the plan's arrays, writable */
    struct timer_plan *timers;
    struct tween_plan *tweens;
    struct provider_plan *providers;
    struct voice_plan *sounds;
    struct layer_tweens *layer_tweens; /* for each layer; private to sections/tween.c */
    /* If this has a name, it replaces the file of every [image]. */
    struct frame_set_request demo_picture;
    int filter;            /* the enum filter of [scene], for images and maps that have none */
    bool filter_is_used;   /* something is scaled or turned with the `filter` of [scene] */
    bool *uses_filter;     /* for each layer: its `filter` serves it or a layer inside it */
    const char *font;      /* the `font` of [scene], for texts that have none; or NULL */
    const char *font_file; /* the file that sets it */
    bool font_is_used;     /* a text has no font of its own */
    bool font_failed;      /* `font` cannot be opened, and its line has the error */
    int64_t sprite_count;  /* sprites and particles so far, for the limit of MAX_SPRITES */
    const struct group_plan *colliding_groups[MAX_COLLIDING_GROUPS]; /* by collision_index */
    int colliding_group_count;
    struct loaded_zone *zones; /* private to zones.c */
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

/* Any other key that may be repeated. The section reads its entries itself. */
#define REPEATED_KEY(name) ACTIONS_KEY(name)

/* Accepts any value, for a key that is read with find_entry(). */
value_parser parse_elsewhere;

/* A table of keys, which ends with a zero row, and the struct that it describes. */
struct key_table {
    const struct key *keys;
    void *fields;
};

/*
 * Parses each entry of a section into the field of its key. `tables` ends with a zero row. Returns
 * false if it added an error.
 */
bool read_keys(struct scene_parser *parser, const struct section *section,
               const struct key_table *tables);

/* Returns false if the action is `none`, or if it added an error. */
bool read_action_entry(struct scene_parser *parser, const struct entry *entry,
                       struct action *action);

/* Reads the action on each line of the section that has this key. */
struct action_list read_actions(struct scene_parser *parser, const struct section *section,
                                const char *key);

/* NULL if the section does not have the key. */
const struct entry *find_entry(const struct section *section, const char *key);

/*
 * The file that sets the key, which may be an included one; a relative path starts from its folder.
 * It lasts as long as the scene.
 */
const char *parser_file_of(const struct scene_parser *parser, const struct section *section,
                           const char *key);
const char *parser_file_at(const struct scene_parser *parser, int line);
bool parser_line_is_included(const struct scene_parser *parser, int line);

struct line_name {
    char text[300];
};

/* "line 7", or "line 7 of FILE" if `seen_from` is a line of another file. */
struct line_name parser_line_name(const struct scene_parser *parser, int line, int seen_from);

/* Adds an error at the key's line, or at the heading if the key is NULL or not in the section. */
void parser_add_error(struct scene_parser *parser, const struct section *section, const char *key,
                      struct error error);
void parser_errorf(struct scene_parser *parser, const struct section *section, const char *key,
                   const char *format, ...) PRINTF_LIKE(4);

/* These two put the key's name before the message. */
void parser_add_key_error(struct scene_parser *parser, const struct section *section,
                          const char *key, struct error *error);
void parser_add_entry_error(struct scene_parser *parser, const struct entry *entry,
                            struct error *error);

/*
 * Warns that the keys in a list such as "edge, area" have no effect, on each line of the section
 * that sets one. `cause` follows the word "because", and `cure` comes before ", or remove this
 * line"; it may be NULL. A line of a style gets no warning, since it may serve other sections.
 */
void warn_no_effect(struct scene_parser *parser, const struct section *section, const char *keys,
                    const char *cause, const char *cure);
void warn_entry_no_effect(struct scene_parser *parser, const struct entry *entry, const char *cause,
                          const char *cure);

/* If the section lacks the key, adds an error that shows `example` as a value and returns false. */
bool require_key(struct scene_parser *parser, const struct section *section, const char *key,
                 const char *example);

/* Counts sprites or particles, and adds an error at the key if the total passes MAX_SPRITES. */
void add_to_sprite_limit(struct scene_parser *parser, const struct section *section,
                         const char *key, int64_t count);

/* Copies the next name of a list that is separated by commas or spaces. False at the end. */
bool next_list_item(const char **list, char name[NAME_BYTES]);

/* Adds the error for a failed allocation. Returns NULL. */
void *parser_out_of_memory(struct scene_parser *parser);

/* Zeroed memory that lasts as long as the scene. On failure adds an error and returns NULL. */
void *parser_alloc(struct scene_parser *parser, size_t count, size_t item_bytes);

/* An empty frame set that the scene owns. On failure adds an error and returns NULL. */
struct frame_set *parser_add_frame_set(struct scene_parser *parser);
