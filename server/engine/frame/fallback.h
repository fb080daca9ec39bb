/* Finds a picture that a client holds, to show in place of a chunk that is not baked yet. */
#pragma once

#include "engine/frame/view_chunks.h"

/* A picture that a client was told to draw. */
struct drawn_chunk {
    struct chunk_key key;
    uint64_t stamp;
};

struct drawn_list {
    struct drawn_chunk *items;
    size_t count, capacity;
};

/* The pictures that one client's frames drew. Zero it to start. Running out of memory here only
 * loses a fallback. */
struct drawn_chunks {
    struct drawn_list last, next; /* by the last frame, and by the one being made */
    uint64_t map_id;
};

void drawn_chunks_finish(struct drawn_chunks *drawn);

/* Add each picture of the frame that is being made, and then end the frame. */
void drawn_chunks_add(struct drawn_chunks *drawn, struct drawn_chunk chunk);
void drawn_chunks_end_frame(struct drawn_chunks *drawn, uint64_t map_id);

/* The finest picture in `have` that covers a chunk: an older one, or a coarser one. Its stamp is 0
 * if there is none. */
struct drawn_chunk find_fallback(const struct drawn_chunks *drawn, const struct view_chunks *chunks,
                                 struct chunk_key key);
