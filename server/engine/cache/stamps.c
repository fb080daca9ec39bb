#include "engine/cache/stamps.h"

#include "base/hash.h"
#include "engine/map/content_hash.h"

#include <stdlib.h>

/* Raise this with any change to how a map is drawn: clients keep stamps across upgrades. */
enum { DRAWING_RULES = 1 };

enum { SETS = 2048, WAYS = 4, STAMP_BITS = 53 };

struct hash_memo {
    uint64_t edits; /* how many of the history's edits it accounts for */
    struct content_hash now, earlier;
    struct box changed;
};

struct memo_set {
    uint64_t names[WAYS];
    unsigned next_out;
    struct hash_memo memos[WAYS];
};

struct stamps {
    struct memo_set sets[SETS];
};

struct stamps *stamps_create(void) {
    return calloc(1, sizeof(struct stamps));
}

void stamps_destroy(struct stamps *stamps) {
    free(stamps);
}

struct stamp_source stamp_source_of(const struct map *map, const struct draw_params *params,
                                    const struct edit_history *history) {
    uint64_t identity = hash_mix(history->load_id);
    for (size_t word = 0; word * 64 < map->def->layer_count; word++)
        identity = hash_with(identity, params->layers.words[word]);
    return (struct stamp_source){map, params, history, identity};
}

static uint64_t hash_key(struct chunk_key key) {
    return hash_with(hash_mix((uint64_t)key.cx << 3 | (uint64_t)key.level), (uint64_t)key.cy);
}

static uint64_t stamp_of(const struct stamp_source *source, const struct content_hash *hash,
                         uint64_t place) {
    if (!hash->count)
        return 0;
    uint64_t frames =
        hash_of_animation_frames(source->map->def, hash->clocks, source->params->time_ms);
    uint64_t stamp = hash_with(hash->sum + frames,
                               (content_hash_is_uniform(*hash) ? 0 : place) + DRAWING_RULES) >>
                     (64 - STAMP_BITS);
    return stamp ? stamp : 1;
}

static struct hash_memo *remembered(struct memo_set *set, uint64_t name) {
    for (int way = 0; way < WAYS; way++)
        if (set->names[way] == name)
            return &set->memos[way];
    return NULL;
}

/* The part of a chunk that edits have touched, leaving out the first `edits` of them. */
static struct box changed_since(const struct edit_history *history, uint64_t edits,
                                struct box chunk) {
    if (history->edits - edits > EDIT_HISTORY_LENGTH)
        return chunk;
    struct box changed = {0};
    for (; edits < history->edits; edits++)
        changed = box_union(changed,
                            box_intersection(history->changes[edits % EDIT_HISTORY_LENGTH], chunk));
    return changed;
}

static struct content_hash hash_chunk(const struct stamp_source *source, struct chunk_key key) {
    return source->map->ops->chunk_hash(source->map, source->params, chunk_box(key), key.level);
}

static void catch_up(struct hash_memo *memo, const struct stamp_source *source,
                     struct chunk_key key) {
    struct box chunk = chunk_box(key);
    struct box reach = source->map->ops->chunk_reach(chunk, key.level);
    struct box changed = changed_since(source->history, memo->edits, reach);
    memo->edits = source->history->edits;
    if (box_is_empty(changed))
        return;
    struct content_hash now = hash_chunk(source, key);
    if (now.sum == memo->now.sum)
        return;
    /* Neither an overview nor a picture that other chunks share can be patched. */
    bool patchable = !content_hash_is_uniform(memo->now) && box_encloses(chunk, reach);
    *memo = (struct hash_memo){memo->edits, now, patchable ? memo->now : (struct content_hash){0},
                               changed};
}

struct stamp stamps_find(struct stamps *stamps, const struct stamp_source *source,
                         struct chunk_key key) {
    uint64_t place = hash_key(key), name = hash_with(source->identity, place);
    struct memo_set *set = &stamps->sets[name % SETS];
    struct hash_memo *memo = remembered(set, name);
    if (memo) {
        catch_up(memo, source, key);
    } else {
        unsigned way = set->next_out++ % WAYS;
        set->names[way] = name;
        memo = &set->memos[way];
        *memo = (struct hash_memo){.edits = source->history->edits, .now = hash_chunk(source, key)};
    }
    return (struct stamp){stamp_of(source, &memo->now, place),
                          stamp_of(source, &memo->earlier, place), memo->changed};
}

static const struct hash_memo *recall(struct stamps *stamps, const struct stamp_source *source,
                                      struct chunk_key key) {
    uint64_t name = hash_with(source->identity, hash_key(key));
    return remembered(&stamps->sets[name % SETS], name);
}

bool stamps_are_current(struct stamps *stamps, const struct stamp_source *source,
                        struct chunk_key key) {
    const struct hash_memo *memo = recall(stamps, source, key);
    return memo && memo->edits == source->history->edits;
}

uint64_t stamps_recall(struct stamps *stamps, const struct stamp_source *source,
                       struct chunk_key key) {
    const struct hash_memo *memo = recall(stamps, source, key);
    return memo ? stamp_of(source, &memo->now, hash_key(key)) : 0;
}
