/* The fields that name a map, and the parts of a map that several replies show. */
#pragma once

#include "daemon/rpc/call.h"
#include "engine/read_map.h"
#include "util/budget.h"

/* The map that the request's `map` names. Null on failure. Frame thread only. */
const struct map_entry *decode_map(struct call *call, struct text *name);

/* The request's `map` and `if_revision`. The map need not exist. */
bool decode_target(struct call *call, struct map_target *target);

/* The same for a map that must exist. Null on failure. */
const struct map_entry *decode_existing_target(struct call *call, struct map_target *target);

/* The largest value that a field for one of the map's tiles may have. */
static inline int64_t max_tile_of(const struct map_entry *entry) {
    return entry->map->def->has_palette ? UINT8_MAX : UINT32_MAX;
}

/* The request's `layer` and `layer_index`. */
bool decode_layer_choice(struct call *call, struct layer_choice *choice);

/* A list under `key` that may be missing. */
bool decode_layer_names(struct call *call, const char *key, struct text_list *names);

/* `*text` keeps its value if the field is missing. */
bool decode_optional_text(struct call *call, const char *key, struct text *text);

/* `x` and `y`, and `w` and `h`, which default to 1. */
bool decode_box(const wire_value *request, struct box *box, struct fault *fault);

/* Whether the request gives and wants Tiled's columns and rows in place of the grid's tiles. */
static inline bool decode_tiled_cells(struct call *call, bool *wanted) {
    return wire_optional_bool(call->request, "tiled_cells", wanted, &call->task.fault);
}

enum { MAX_DATA_REPLY_BYTES = BUDGET(26) };

/* Fails if the reply has grown too large, as when a short request asks for the same long text many
 * times. */
static inline bool check_reply_size(const struct wire_writer *reply, struct fault *fault) {
    return reply->size <= MAX_DATA_REPLY_BYTES ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "the reply would be over %d MiB: ask for less at once",
                MAX_DATA_REPLY_BYTES >> 20);
}

/* The thread on which to encode a map's names, properties or shapes, chosen by their size. */
static inline enum task_thread thread_for_data(const struct map_def *def) {
    if (def->data_bytes <= 256 << 10)
        return ON_FRAME_THREAD;
    return def->data_bytes <= 4 << 20 ? ON_WORKER : ON_BACKGROUND;
}

/* The thread on which to decode a list of this many items. A long list would stall frames. */
static inline enum task_thread thread_for_list(size_t count) {
    return count <= 2048 ? ON_FRAME_THREAD : ON_BACKGROUND;
}

/* A step that writes `revision`. Its state is the int64_t. */
task_step encode_revision;

void encode_properties(struct wire_writer *reply, const char *key,
                       const struct properties *properties);

/* Writes one property as a member of the open map. */
void encode_property(struct wire_writer *reply, const struct property *property);

/* A counter, cut to what the wire's integers hold. */
static inline void encode_count(struct wire_writer *reply, const char *key, uint64_t count) {
    wire_put_int(reply, key, (int64_t)(count & MAX_SAFE_INTEGER));
}
