/* Names a chunk's pixels without baking them.
 *
 * A stamp is a hash of the chunk's position and of the content hash of what has ink in it. Content
 * hashes are remembered, and computed again only for chunks that an edit has touched since. Frame
 * thread only. */
#pragma once

#include "engine/cache/dirty_cells.h"

enum { EDIT_HISTORY_LENGTH = 8 * CHANGE_LIST_LENGTH };

/* Where the latest edits to a map fell. */
struct edit_history {
    uint64_t load_id; /* differs for every map that the daemon has held */
    uint64_t edits;   /* how many boxes were ever added; one request may add many */
    struct box changes[EDIT_HISTORY_LENGTH];
};

static inline void edit_history_add(struct edit_history *history, const struct change_list *list) {
    for (size_t i = 0; i < list->count; i++)
        history->changes[history->edits++ % EDIT_HISTORY_LENGTH] = list->boxes[i];
}

struct stamp {
    uint64_t value; /* below 2^53; 0 for a chunk with nothing in it */
    bool is_costly; /* the chunk is slow to bake, so a preview is worth while */
    bool is_edited; /* an edit has changed the chunk since its stamp was first found */
};

struct stamps;

struct stamps *stamps_create(void);
void stamps_destroy(struct stamps *stamps);

/* The current version of a map, with the layers and the time that a view draws. */
struct stamp_source {
    const struct map *map;
    const struct draw_params *params;
    const struct edit_history *history;
    uint64_t identity; /* a hash of the load, layers and tints; it keys the remembered hashes */
};

struct stamp_source stamp_source_of(const struct map *map, const struct draw_params *params,
                                    const struct edit_history *history);

struct stamp stamps_find(struct stamps *stamps, const struct stamp_source *source,
                         struct chunk_key key);

/* Whether the chunk can have changed since the history's count of edits was `edits`. */
bool chunk_is_touched_since(const struct stamp_source *source, uint64_t edits,
                            struct chunk_key key);

/* The stamp of a chunk's preview: a rough picture that is quick to paint. */
uint64_t stamp_of_preview(const struct stamp_source *source, struct stamp stamp);

/* An earlier picture of a chunk, from which the current one can be patched. */
struct patch_base {
    uint64_t stamp;
    bool is_shared;           /* other chunks have the same picture */
    struct dirty_cells dirty; /* all that differs */
};

/* For a chunk whose stamp was just found, and whose picture is about to be made. Finds the latest
 * earlier picture that is available and mostly still right, and says whether there is one. */
bool stamps_find_base(struct stamps *stamps, const struct stamp_source *source,
                      struct chunk_key key, bool (*is_available)(uint64_t stamp, void *context),
                      void *context, struct patch_base *base);

/* Whether stamps_find() is sure to compute no content hash. */
bool stamps_are_current(struct stamps *stamps, const struct stamp_source *source,
                        struct chunk_key key);

/* The stamp that was last found for a chunk, perhaps before an edit, or 0. It computes no content
 * hash. */
uint64_t stamps_recall(struct stamps *stamps, const struct stamp_source *source,
                       struct chunk_key key);
