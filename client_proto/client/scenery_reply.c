#include "client/scenery_reply.h"

#include "base/array.h"
#include "client/scenery_parts.h"
#include "client/scenery_request.h"
#include "wire/sheet_fields.h"

#include <stdlib.h>

enum { MAX_TILE_SIDE = 4096, MAX_RELIEF = 1 << 17, MAX_LAYERS = 1 << 16, MAX_SHEETS = 1 << 16 };

#define MAX_PLACE (INT64_C(1) << 40)

/* A reply that is being checked. The held map is not changed until all of it has passed. */
struct scenery_draft {
    const wire_value *body;
    struct held_map map; /* its lists are filled only if the reply has them */
    bool has_layers, has_sheets, has_sprites, has_pending;
    int64_t sprite_revision, level;
    struct place_entry *entries;
    size_t entry_count, entry_capacity;
};

static bool read_count(const wire_value *map, const char *key, int64_t least, uint64_t *out,
                       struct fault *fault) {
    int64_t value = 0;
    bool ok = reply_int(map, key, least, MAX_SAFE_INTEGER, &value, fault);
    *out = (uint64_t)value;
    return ok;
}

static bool read_optional_list(const wire_value *map, const char *key, struct wire_list *list,
                               bool *is_there, struct fault *fault) {
    const wire_value *field = wire_find(map, key);
    *list = (struct wire_list){0};
    *is_there = field != NULL;
    return !field || wire_as_list(field, key, list, fault);
}

static bool read_corner(const wire_value *map, const char *key, int64_t *x, int64_t *y,
                        struct fault *fault) {
    struct wire_list pair;
    return wire_as_list(wire_find(map, key), key, &pair, fault) &&
           (pair.count == 2 || FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be two numbers", key)) &&
           wire_as_int(&pair.items[0], key, -GRID_LIMIT - 1, GRID_LIMIT + 1, x, fault) &&
           wire_as_int(&pair.items[1], key, -GRID_LIMIT - 1, GRID_LIMIT + 1, y, fault);
}

static bool read_header(struct scenery_draft *draft, struct fault *fault) {
    const wire_value *body = draft->body, *terrain = wire_find(body, "terrain");
    struct held_map *map = &draft->map;
    return reply_int(body, "revision", 0, INT64_MAX, &map->revision, fault) &&
           reply_int(body, "sprite_revision", 0, INT64_MAX, &draft->sprite_revision, fault) &&
           reply_int(body, "level", 0, MAX_LEVEL, &draft->level, fault) &&
           reply_int32(body, "tile_width", 1, MAX_TILE_SIDE, &map->grid.tile_w, fault) &&
           reply_int32(body, "tile_height", 1, MAX_TILE_SIDE, &map->grid.tile_h, fault) &&
           read_count(body, "version", 1, &map->version, fault) &&
           read_count(body, "edits", 0, &map->edits, fault) &&
           read_count(body, "sprites_version", 0, &map->sprites_version, fault) &&
           read_count(body, "images_version", 0, &map->images_version, fault) &&
           wire_optional_bool(body, "sorted_baked", &map->sorted_baked, fault) &&
           wire_optional_bool(body, "sprites_thinned", &map->sprites_thinned, fault) &&
           wire_optional_bool(body, "all_sprites", &map->has_all_sprites, fault) &&
           wire_optional_bool(terrain, "palette", &map->has_palette, fault) &&
           reply_int32(terrain, "lowest", -MAX_RELIEF, MAX_RELIEF, &map->lowest, fault) &&
           reply_int32(terrain, "highest", map->lowest, MAX_RELIEF, &map->highest, fault) &&
           read_corner(terrain, "from", &map->bounds.x0, &map->bounds.y0, fault) &&
           read_corner(terrain, "to", &map->bounds.x1, &map->bounds.y1, fault);
}

static bool read_layers(struct scenery_draft *draft, struct fault *fault) {
    struct held_layers *layers = &draft->map.layers;
    struct wire_list list;
    if (!read_optional_list(draft->body, "layers", &list, &draft->has_layers, fault))
        return false;
    if (list.count > MAX_LAYERS)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "no map has %zu layers", list.count);
    if (list.count && !(layers->items = calloc(list.count, sizeof *layers->items)))
        return fail_no_memory(fault);
    while (layers->count < list.count) {
        const wire_value *item = &list.items[layers->count];
        struct held_layer *layer = &layers->items[layers->count];
        struct text name, kind;
        int64_t parent = -1;
        if (!wire_as_text(wire_find(item, "name"), "name", &name, fault) ||
            !wire_as_text(wire_find(item, "kind"), "kind", &kind, fault) ||
            !reply_int32(item, "elevation", INT32_MIN, INT32_MAX, &layer->elevation, fault) ||
            !wire_optional_bool(item, "sorted", &layer->is_sorted, fault) ||
            !wire_optional_bool(item, "shown", &layer->is_shown, fault) ||
            !wire_optional_int(item, "parent", 0, (int64_t)layers->count - 1, &parent, fault))
            return false;
        layer->parent = (int32_t)parent;
        layer->is_group = text_is(kind, "group");
        layer->has_cells = text_is(kind, "tiles");
        if (!(layer->name = strndup(name.bytes, name.size)))
            return fail_no_memory(fault);
        layers->count++;
    }
    return true;
}

static bool read_sheet(const wire_value *item, struct held_sheet *held, struct fault *fault) {
    struct text name, ink;
    int32_t w, h;
    if (!wire_as_text(wire_find(item, "name"), "name", &name, fault) ||
        !wire_as_bin(wire_find(item, "ink"), "ink", &ink, fault) ||
        !read_count(item, "stamp", 0, &held->stamp, fault) ||
        !reply_int32(item, "w", 1, SPRITE_MAX_IMAGE_SIDE, &w, fault) ||
        !reply_int32(item, "h", 1, SPRITE_MAX_IMAGE_SIDE, &h, fault))
        return false;
    if (!name.size || name.size > MAX_NAME_BYTES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "an image's name has %zu bytes", name.size);
    memcpy(held->name, name.bytes, name.size);
    return sheet_decode(item, w, h, &held->sheet, fault) && held_sheet_read_ink(held, ink, fault);
}

static bool read_sheets(struct scenery_draft *draft, size_t preload, struct fault *fault) {
    struct held_sheets *sheets = &draft->map.sheets;
    struct wire_list list;
    if (!read_optional_list(draft->body, "sheets", &list, &draft->has_sheets, fault))
        return false;
    if (list.count > MAX_SHEETS)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "no map has %zu images", list.count);
    if (list.count && !held_sheets_init(sheets, list.count))
        return fail_no_memory(fault);
    for (size_t i = 0; i < list.count; i++)
        if (!read_sheet(&list.items[i], &sheets->items[i], fault))
            return false;
    held_sheets_index(sheets, preload);
    return true;
}

static bool read_sprites(struct scenery_draft *draft, const struct held_map *known,
                         struct fault *fault) {
    const wire_value *field = wire_find(draft->body, "sprites");
    struct text records;
    draft->has_sprites = field != NULL;
    return !field ||
           (wire_as_bin(field, "sprites", &records, fault) &&
            held_sprites_read(&draft->map.sprites, records,
                              draft->has_sheets ? &draft->map.sheets : &known->sheets, fault));
}

/* Null without memory. */
static struct place_entry *add_entry(struct scenery_draft *draft, int32_t level,
                                     struct fault *fault) {
    if (!ARRAY_RESERVE(draft->entries, draft->entry_capacity, draft->entry_count + 1)) {
        fail_no_memory(fault);
        return NULL;
    }
    struct place_entry *entry = &draft->entries[draft->entry_count++];
    *entry = (struct place_entry){.place.level = level,
                                  .version = draft->map.version,
                                  .edits = draft->map.edits,
                                  .is_known = true};
    return entry;
}

/* A chunk whose new ground is not baked yet stays as it was, since its list goes with its ground.
 */
static bool read_chunk(struct scenery_draft *draft, const wire_value *item, struct held_map *known,
                       struct picture_cache *cache, struct fault *fault) {
    struct place_entry *entry = add_entry(draft, (int32_t)draft->level, fault);
    bool unchanged = false, pending = false, stand_in = false;
    if (!entry || !reply_int(item, "cx", -MAX_PLACE, MAX_PLACE, &entry->place.x, fault) ||
        !reply_int(item, "cy", -MAX_PLACE, MAX_PLACE, &entry->place.y, fault) ||
        !wire_optional_bool(item, "unchanged", &unchanged, fault) ||
        !wire_optional_bool(item, "pending", &pending, fault) ||
        !wire_optional_bool(item, "stand_in", &stand_in, fault) ||
        (!unchanged && (!read_count(item, "stamp", 0, &entry->ground, fault) ||
                        !read_count(item, "list", 0, &entry->list, fault))))
        return false;
    const struct place_entry *old = place_table_find(&known->places, entry->place, cache->round);
    draft->has_pending |= pending || stand_in;
    entry->version = stand_in ? 0 : entry->version;
    if (unchanged && old) {
        entry->ground = old->ground;
        entry->list = old->list;
    }
    draft->entry_count -=
        unchanged ? !old : pending && old && picture_cache_use(cache, old->ground);
    return true;
}

static bool read_chunks(struct scenery_draft *draft, struct held_map *known,
                        struct picture_cache *cache, struct fault *fault) {
    struct wire_list list;
    if (!wire_as_list(wire_find(draft->body, "chunks"), "chunks", &list, fault))
        return false;
    for (size_t i = 0; i < list.count; i++)
        if (!read_chunk(draft, &list.items[i], known, cache, fault))
            return false;
    return true;
}

/* A flat list of places, each followed by the stamp of its list. */
static bool read_places(struct scenery_draft *draft, const wire_value *map, const char *key,
                        int32_t level, struct fault *fault) {
    size_t group = level == LEVEL_OF_TERRAIN ? 3 : 2;
    struct wire_list list;
    bool is_there;
    if (!read_optional_list(map, key, &list, &is_there, fault))
        return false;
    for (size_t i = 0; i + group <= list.count; i += group) {
        const wire_value *items = &list.items[i];
        struct place_entry *entry = add_entry(draft, level, fault);
        int64_t stamp;
        if (!entry || !wire_as_int(items, key, -MAX_PLACE, MAX_PLACE, &entry->place.x, fault) ||
            (group == 3 &&
             !wire_as_int(items + 1, key, -MAX_PLACE, MAX_PLACE, &entry->place.y, fault)) ||
            !wire_as_int(items + group - 1, key, 0, MAX_SAFE_INTEGER, &stamp, fault))
            return false;
        entry->list = (uint64_t)stamp;
    }
    return true;
}

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        type swapped = (a);                                                                        \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

/* Replaces the held map with the draft, but keeps the map's own lists where the reply had none. The
 * draft is left with what is no longer needed. */
static void commit(struct scenery_draft *draft, struct held_map *known) {
    struct held_map *map = &draft->map;
    memcpy(map->name, known->name, sizeof map->name);
    map->is_current = known->is_current;
    if (!draft->has_layers)
        SWAP(struct held_layers, map->layers, known->layers);
    if (!draft->has_sheets) {
        SWAP(struct held_sheets, map->sheets, known->sheets);
        map->images_version = known->images_version;
    }
    if (!draft->has_sheets && !draft->has_sprites) {
        SWAP(struct held_sprites, map->sprites, known->sprites);
        map->sprites_thinned = known->sprites_thinned;
        map->has_all_sprites = known->has_all_sprites;
    }
    if (map->grid.tile_w == known->grid.tile_w && map->grid.tile_h == known->grid.tile_h)
        SWAP(struct place_table, map->places, known->places);
    SWAP(struct held_map, *map, *known);
}

static bool put_entries(const struct scenery_draft *draft, struct held_map *map, uint64_t round) {
    for (size_t i = 0; i < draft->entry_count; i++) {
        struct place_entry *entry = place_table_put(&map->places, draft->entries[i].place, round);
        if (!entry)
            return false;
        *entry = draft->entries[i];
        entry->round = round;
    }
    return true;
}

static void note_reply(struct update_state *state, const struct scenery_draft *draft,
                       const struct reply *reply) {
    struct known_map *known = state->asked.map;
    struct scene_view wide =
        scene_view_of(&state->asked.view, known->held.grid, state->composer.margin);
    struct text refusal;
    struct fault none;
    known->epoch = reply->epoch;
    known->sprite_revision = draft->sprite_revision;
    known->choices = state->asked.choices;
    known->own_changes = state->asked.own_changes;
    known->held.sprites_box = scene_view_chunk_box(&wide);
    state->blocks_box = wide.world;
    if (state->asked.view.without_sprites)
        known->held.sprites_version = 0;
    state->was_pending = draft->has_pending;
    if (wire_as_text(wire_find(reply->body, "move_refused"), "", &refusal, &none))
        fault_set(&state->refusal, ISOBAKE_BAD_REQUEST, "moves: %.*s",
                  (int)min64((int64_t)refusal.size, sizeof none.message), refusal.bytes);
    else if (state->asked.has_moves)
        state->refusal.status = ISOBAKE_OK;
}

bool read_scenery(isobake_client *client, struct reply *reply, void *result, struct fault *fault) {
    struct update_state *state = &client->updates;
    struct picture_cache *cache = &client->builder.cache;
    struct held_map *map = &state->asked.map->held;
    struct scenery_draft draft = {.body = reply->body};
    struct fault trouble = {0};
    uint64_t bytes_added = cache->bytes_added;
    (void)result;
    bool ok =
        read_header(&draft, fault) && read_layers(&draft, fault) &&
        read_sheets(&draft, preload_bytes(cache), fault) && read_sprites(&draft, map, fault) &&
        read_chunks(&draft, map, cache, fault) &&
        read_places(&draft, wire_find(reply->body, "terrain"), "blocks", LEVEL_OF_TERRAIN, fault) &&
        read_places(&draft, reply->body, "tiles", LEVEL_OF_TILES, fault) &&
        add_scenery_parts(cache, reply, &trouble, fault) &&
        reply_blocks(reply, &state->blocks, fault);
    state->composer.is_outdated |= cache->bytes_added != bytes_added;
    if (ok) {
        state->composer.is_outdated |= draft.entry_count || draft.has_sheets || draft.has_layers ||
                                       draft.map.version != map->version ||
                                       draft.map.edits != map->edits;
        commit(&draft, map);
        note_reply(state, &draft, reply);
        if (!put_entries(&draft, map, cache->round))
            fail_no_memory(&trouble);
    }
    held_map_finish(&draft.map);
    free(draft.entries);
    if (ok && trouble.status)
        *fault = trouble;
    return ok && !trouble.status;
}
