#include "engine/cache/stamps.h"

#include "base/hash.h"
#include "engine/map/content_hash.h"
#include "engine/raster/preview.h"

#include <stdlib.h>

/* Raise this with any change to how a map is drawn: clients keep stamps across upgrades. */
enum { DRAWING_RULES = 1, OVERLAY_RULES = 1 };

enum { SETS = 2048, WAYS = 4, STAMP_BITS = 53 };

/* With fewer tiles than this, about 16 bakes' worth, a chunk is soon baked exactly. */
enum { COSTLY_TILES = 4096 };

/* A chunk's contents at some moment. All zero means no version. */
struct version {
    struct content_hash hash;
    uint64_t edits; /* how many of the history's edits it accounts for */
};

/* The earlier versions that may have a picture, the latest first. */
enum { BEFORE_LAST_EDIT, LAST_ORDERED, BASE_OF_LAST_ORDERED, EARLIER_VERSIONS };

struct hash_memo {
    struct version now, earlier[EARLIER_VERSIONS];
    bool is_edited;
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
    identity = hash_bytes(identity, params->tints, params->tint_count * sizeof *params->tints);
    return (struct stamp_source){map, params, history, identity};
}

static uint64_t hash_key(struct chunk_key key) {
    return hash_with(hash_mix((uint64_t)key.cx << 3 | (uint64_t)key.level), (uint64_t)key.cy);
}

static uint64_t shortened(uint64_t hash) {
    uint64_t stamp = hash >> (64 - STAMP_BITS);
    return stamp ? stamp : 1;
}

static bool has_overlay(const struct stamp_source *source, const struct content_hash *hash) {
    return source->params->has_overlay && hash->clocks;
}

static uint64_t stamp_of(const struct stamp_source *source, const struct content_hash *hash,
                         uint64_t place) {
    if (!hash->count)
        return 0;
    uint64_t frames =
        has_overlay(source, hash)
            ? hash_mix(OVERLAY_RULES)
            : hash_of_animation_frames(source->map->def, hash->clocks, source->params->time_ms);
    return shortened(hash_with(hash->sum + frames,
                               (content_hash_is_uniform(*hash) ? 0 : place) + DRAWING_RULES));
}

uint64_t stamp_of_preview(const struct stamp_source *source, struct stamp stamp) {
    return shortened(hash_with(stamp.value, preview_hash(source->map, source->params)));
}

static struct hash_memo *remembered(struct memo_set *set, uint64_t name) {
    for (int way = 0; way < WAYS; way++)
        if (set->names[way] == name)
            return &set->memos[way];
    return NULL;
}

/* The part of a chunk that edits have touched, leaving out the first `edits` of them. */
static struct dirty_cells changed_since(const struct stamp_source *source, uint64_t edits,
                                        struct chunk_key key) {
    const struct edit_history *history = source->history;
    struct dirty_cells dirty = {.key = key};
    if (history->edits - edits > EDIT_HISTORY_LENGTH) {
        dirty_cells_mark(&dirty, chunk_box(key));
        return dirty;
    }
    for (; edits < history->edits; edits++)
        dirty_cells_mark(&dirty, source->map->ops->change_reach(
                                     history->changes[edits % EDIT_HISTORY_LENGTH], key.level));
    return dirty;
}

bool chunk_is_touched_since(const struct stamp_source *source, uint64_t edits,
                            struct chunk_key key) {
    if (edits == source->history->edits)
        return false;
    struct dirty_cells changed = changed_since(source, edits, key);
    return dirty_cells_count(&changed) != 0;
}

static struct content_hash hash_chunk(const struct stamp_source *source, struct chunk_key key) {
    return source->map->ops->chunk_hash(source->map, source->params, chunk_box(key), key.level);
}

static void catch_up(struct hash_memo *memo, const struct stamp_source *source,
                     struct chunk_key key) {
    struct version before = memo->now;
    memo->now.edits = source->history->edits;
    if (!chunk_is_touched_since(source, before.edits, key))
        return;
    memo->now.hash = hash_chunk(source, key);
    if (memo->now.hash.sum == before.hash.sum)
        return;
    memo->earlier[BEFORE_LAST_EDIT] = before;
    memo->is_edited = true;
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
        *memo = (struct hash_memo){.now = {hash_chunk(source, key), source->history->edits}};
    }
    bool is_costly = key.level >= PREVIEW_MIN_LEVEL && !map_is_generated(source->map) &&
                     memo->now.hash.count >= COSTLY_TILES;
    return (struct stamp){stamp_of(source, &memo->now.hash, place), is_costly, memo->is_edited};
}

static struct hash_memo *recall(struct stamps *stamps, const struct stamp_source *source,
                                struct chunk_key key) {
    uint64_t name = hash_with(source->identity, hash_key(key));
    return remembered(&stamps->sets[name % SETS], name);
}

bool stamps_find_base(struct stamps *stamps, const struct stamp_source *source,
                      struct chunk_key key, bool (*is_available)(uint64_t stamp, void *context),
                      void *context, struct patch_base *base) {
    struct hash_memo *memo = recall(stamps, source, key);
    if (!memo)
        return false;
    struct version found = {0};
    for (int i = 0; memo->is_edited && !found.hash.count && i < EARLIER_VERSIONS; i++) {
        const struct version *version = &memo->earlier[i];
        uint64_t stamp = stamp_of(source, &version->hash, hash_key(key));
        /* An edit can move draws far from it into or out of an overlay. */
        if (!stamp || has_overlay(source, &version->hash) || has_overlay(source, &memo->now.hash) ||
            !is_available(stamp, context))
            continue;
        *base = (struct patch_base){stamp, content_hash_is_uniform(version->hash),
                                    changed_since(source, version->edits, key)};
        if (dirty_cells_count(&base->dirty) <= DIRTY_CELLS * 3 / 4)
            found = *version;
    }
    memo->earlier[LAST_ORDERED] = memo->now;
    memo->earlier[BASE_OF_LAST_ORDERED] = found;
    return found.hash.count != 0;
}

bool stamps_are_current(struct stamps *stamps, const struct stamp_source *source,
                        struct chunk_key key) {
    const struct hash_memo *memo = recall(stamps, source, key);
    return memo && !chunk_is_touched_since(source, memo->now.edits, key);
}

uint64_t stamps_recall(struct stamps *stamps, const struct stamp_source *source,
                       struct chunk_key key) {
    const struct hash_memo *memo = recall(stamps, source, key);
    return memo ? stamp_of(source, &memo->now.hash, hash_key(key)) : 0;
}
