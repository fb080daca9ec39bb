#include "engine/frame/fallback.h"

#include "base/array.h"

#include <stdlib.h>

void drawn_chunks_finish(struct drawn_chunks *drawn) {
    free(drawn->last.items);
    free(drawn->next.items);
    *drawn = (struct drawn_chunks){0};
}

void drawn_chunks_add(struct drawn_chunks *drawn, struct drawn_chunk chunk) {
    struct drawn_list *list = &drawn->next;
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = chunk;
}

void drawn_chunks_end_frame(struct drawn_chunks *drawn, uint64_t map_id) {
    struct drawn_list spare = {drawn->last.items, 0, drawn->last.capacity};
    *drawn = (struct drawn_chunks){drawn->next, spare, map_id};
}

static struct chunk_key ancestor(struct chunk_key key, int level) {
    return (struct chunk_key){key.cx >> (level - key.level), key.cy >> (level - key.level), level};
}

struct drawn_chunk find_fallback(const struct drawn_chunks *drawn, const struct view_chunks *chunks,
                                 struct chunk_key key) {
    size_t known = drawn->map_id == chunks->view->map_id ? drawn->last.count : 0;
    for (int level = key.level; chunks->have.size && level <= MAX_LEVEL; level++) {
        struct chunk_key cover = ancestor(key, level);
        for (size_t i = 0; i < known; i++) {
            const struct drawn_chunk *old = &drawn->last.items[i];
            if (old->key.level == level && old->key.cx == cover.cx && old->key.cy == cover.cy &&
                stamp_set_has(&chunks->have, old->stamp))
                return *old;
        }
        uint64_t stamp = stamps_recall(chunks->bakes->stamps, &chunks->source, cover);
        if (stamp_set_has(&chunks->have, stamp))
            return (struct drawn_chunk){cover, stamp};
    }
    return (struct drawn_chunk){0};
}
