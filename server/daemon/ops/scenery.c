#include "daemon/ops/operations.h"

#include "daemon/fields/chunk_fields.h"
#include "daemon/fields/map_fields.h"
#include "daemon/fields/pixel_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "daemon/fields/view_fields.h"
#include "engine/map/map_terrain.h"
#include "engine/map/placement.h"
#include "engine/scenery.h"
#include "scene/ink_mask.h"
#include "scene/little_endian.h"
#include "wire/sheet_fields.h"

#include <stdlib.h>

enum { PIXELS_ON_WORKER = 1 << 19 };

struct scenery_op {
    struct scenery_request request;
    bool lists_blocks;
    struct scenery_result result;
};

/* A list of whole numbers that may be missing, in groups of `group`. Null on failure. */
static int64_t *decode_numbers(struct call *call, const char *key, size_t group, size_t limit,
                               int64_t low, int64_t high, size_t *count) {
    struct fault *fault = &call->task.fault;
    const wire_value *field = wire_find(call->request, key);
    struct wire_list list = {0};
    if (field && !wire_as_list(field, key, &list, fault))
        return NULL;
    *count = list.count / group;
    if (*count > limit) {
        fault_set(fault, ISOBAKE_TOO_LARGE, "%s names %zu, and the limit is %zu", key, *count,
                  limit);
        return NULL;
    }
    if (list.count % group) {
        fault_set(fault, ISOBAKE_BAD_REQUEST, "%s must have %zu numbers for each", key, group);
        return NULL;
    }
    int64_t *numbers = task_new_array(&call->task, list.count, sizeof *numbers);
    for (size_t i = 0; numbers && i < list.count; i++)
        if (!wire_as_int(&list.items[i], key, low, high, &numbers[i], fault))
            return NULL;
    return numbers;
}

static bool decode_held(struct call *call, struct scenery_request *request) {
    const int64_t *numbers = decode_numbers(call, "held", 3, SCENERY_MAX_HELD, -MAX_SAFE_INTEGER,
                                            MAX_SAFE_INTEGER, &request->held_count);
    struct held_chunk *held =
        numbers ? task_new_array(&call->task, request->held_count, sizeof *held) : NULL;
    for (size_t i = 0; held && i < request->held_count; i++, numbers += 3)
        held[i] = (struct held_chunk){numbers[0], numbers[1], (uint64_t)numbers[2]};
    request->held = held;
    return held != NULL;
}

static bool decode_wanted_tiles(struct call *call, struct scenery_request *request) {
    const int64_t *numbers = decode_numbers(call, "want_tiles", 1, SCENERY_MAX_TILES, 1, UINT32_MAX,
                                            &request->tile_count);
    uint32_t *tiles =
        numbers ? task_new_array(&call->task, request->tile_count, sizeof *tiles) : NULL;
    for (size_t i = 0; tiles && i < request->tile_count; i++)
        tiles[i] = (uint32_t)numbers[i];
    request->tiles = tiles;
    return tiles != NULL;
}

static bool decode_wanted_terrain(struct call *call, struct scenery_request *request) {
    const int64_t *numbers =
        decode_numbers(call, "want_terrain", 2, SCENERY_MAX_BLOCKS, -GRID_LIMIT / BLOCK_SIZE,
                       GRID_LIMIT / BLOCK_SIZE, &request->block_count);
    isobake_tile *blocks =
        numbers ? task_new_array(&call->task, request->block_count, sizeof *blocks) : NULL;
    for (size_t i = 0; blocks && i < request->block_count; i++)
        blocks[i] = (isobake_tile){(int32_t)numbers[2 * i], (int32_t)numbers[2 * i + 1]};
    request->blocks = blocks;
    return blocks != NULL;
}

static bool decode_wanted_images(struct call *call, struct text_list *names) {
    const wire_value *field = wire_find(call->request, "want_images");
    struct wire_list list = {0};
    if (field && !wire_as_list(field, "want_images", &list, &call->task.fault))
        return false;
    if (list.count > SPRITE_MAX_IMAGES)
        return FAIL(&call->task.fault, ISOBAKE_TOO_LARGE, "want_images names more than %d",
                    SPRITE_MAX_IMAGES);
    struct text *items = task_new_array(&call->task, list.count, sizeof *items);
    *names = (struct text_list){items, list.count};
    for (size_t i = 0; items && i < list.count; i++)
        if (!wire_as_text(&list.items[i], "each of want_images", &items[i], &call->task.fault))
            return false;
    return items != NULL;
}

static bool decode_count(struct call *call, const char *key, uint64_t *count) {
    int64_t value = 0;
    bool ok = wire_optional_int(call->request, key, 0, MAX_SAFE_INTEGER, &value, &call->task.fault);
    *count = (uint64_t)value;
    return ok;
}

static bool decode_request(struct call *call, struct scenery_op *op) {
    struct scenery_request *request = &op->request;
    struct fault *fault = &call->task.fault;
    const struct map_entry *entry = decode_view(call, &request->view);
    request->epoch = (uint64_t)call->service->epoch;
    request->wait_ms = FRAME_WAIT_MS;
    if (!entry || !decode_wait(call->request, &request->wait_ms, fault))
        return false;
    /* A client that waits longer than the default is taken to want the exact picture. */
    request->stand_ins =
        request->wait_ms <= FRAME_WAIT_MS ? STAND_INS_AT_DEADLINE : STAND_INS_NEVER;
    return decode_encoding(call->request, &request->encoding, fault) &&
           decode_chunk_shm(call, request->encoding.format) &&
           decode_view_moves(call, entry, &request->moves) && decode_have(call, &request->have) &&
           decode_stand_ins(call->request, &request->stand_ins, fault) &&
           wire_optional_bool(call->request, "blocks", &op->lists_blocks, fault) &&
           wire_optional_bool(call->request, "pickable", &request->lists_baked, fault) &&
           decode_optional_text(call, "blocked_by", &request->view.effects.blocked_by) &&
           decode_count(call, "version", &request->version) &&
           decode_count(call, "sprites_version", &request->sprites_version) &&
           decode_count(call, "images_version", &request->images_version) &&
           decode_count(call, "preload_bytes", &request->preload_bytes) &&
           decode_held(call, request) && decode_wanted_images(call, &request->images) &&
           decode_wanted_tiles(call, request) && decode_wanted_terrain(call, request);
}

static void encode_chunk(struct call *call, const struct scenery_chunk *chunk) {
    struct wire_writer *reply = &call->reply;
    wire_open_map(reply, NULL);
    wire_put_int(reply, "cx", chunk->key.cx);
    wire_put_int(reply, "cy", chunk->key.cy);
    if (chunk->unchanged) {
        wire_put_bool(reply, "unchanged", true);
    } else {
        encode_count(reply, "stamp", chunk->ground.stamp);
        encode_count(reply, "list", chunk->list_stamp);
    }
    if (chunk->ground.pending)
        wire_put_bool(reply, "pending", true);
    if (chunk->ground.is_stand_in)
        wire_put_bool(reply, "stand_in", true);
    if (chunk->ground.pixels)
        encode_pixels(call, chunk->ground.pixels);
    wire_close(reply);
}

static void encode_terrain(struct wire_writer *reply, const struct scenery_result *result) {
    isobake_terrain terrain = map_terrain(result->view->map);
    wire_open_map(reply, "terrain");
    wire_put_int(reply, "lowest", terrain.source.lowest);
    wire_put_int(reply, "highest", terrain.source.highest);
    wire_put_pair(reply, "from", terrain.bounds.x0, terrain.bounds.y0);
    wire_put_pair(reply, "to", terrain.bounds.x1, terrain.bounds.y1);
    wire_put_bool(reply, "palette", result->view->map->def->has_palette);
    wire_open_array(reply, "blocks");
    for (size_t i = 0; i < result->block_count; i++) {
        wire_put_int(reply, NULL, result->blocks[i].block.x);
        wire_put_int(reply, NULL, result->blocks[i].block.y);
        encode_count(reply, NULL, result->blocks[i].stamp);
    }
    wire_close(reply);
    wire_close(reply);
}

static void encode_layers(struct wire_writer *reply, const struct scenery_result *result) {
    const struct map_def *def = result->view->map->def;
    static const char *const kinds[] = {[LAYER_TILES] = "tiles",
                                        [LAYER_OBJECTS] = "objects",
                                        [LAYER_IMAGE] = "image",
                                        [LAYER_GROUP] = "group"};
    wire_open_array(reply, "layers");
    for (size_t i = 0; i < def->layer_count; i++) {
        wire_open_map(reply, NULL);
        wire_put_string(reply, "name", def->layers[i].name);
        wire_put_bool(reply, "shown", layer_set_has(&result->shown.layers, i));
        wire_put_bool(reply, "sorted", layer_set_has(&result->sorted, i));
        wire_put_string(reply, "kind", kinds[def->layers[i].kind]);
        wire_put_int(reply, "elevation", layer_elevation(&def->layers[i]));
        if (def->layers[i].parent != LAYER_NO_PARENT)
            wire_put_int(reply, "parent", def->layers[i].parent);
        wire_close(reply);
    }
    wire_close(reply);
}

static void put_image_part(uint8_t **out, struct image_part part) {
    put_u16(out, part.x);
    put_u16(out, part.y);
    put_u16(out, part.w);
    put_u16(out, part.h);
}

static bool encode_sheet(struct call *call, const struct sprite_image *image) {
    struct wire_writer *reply = &call->reply;
    const struct sprite_sheet *sheet = &image->sheet;
    size_t size = ((size_t)sheet->frame_count + 1) * 4 * sizeof(uint16_t);
    uint8_t *ink = task_new_array(&call->task, size, 1), *out = ink;
    if (!ink)
        return false;
    put_image_part(&out, sheet->ink);
    for (int32_t i = 0; i < sheet->frame_count; i++)
        put_image_part(&out, sheet->frame_ink[i]);
    wire_open_map(reply, NULL);
    wire_put_text(reply, "name", shared_string_text(image->name));
    encode_count(reply, "stamp",
                 sheet->ink.w ? scenery_image_stamp(image->art, art_box(image->art), PIXEL_WHITE,
                                                    IMAGE_SHEET)
                              : 0);
    wire_put_int(reply, "w", sheet->w);
    wire_put_int(reply, "h", sheet->h);
    wire_put_bin(reply, "ink", ink, size);
    sheet_encode(reply, sheet);
    wire_close(reply);
    return true;
}

static bool encode_listed_image(struct call *call, const struct listed_image *listed,
                                enum pixel_format format) {
    struct wire_writer *reply = &call->reply;
    const struct image *image = &listed->image;
    wire_open_map(reply, NULL);
    encode_count(reply, "stamp", listed->stamp);
    wire_put_int(reply, "w", image->w);
    wire_put_int(reply, "h", image->h);
    if (listed->role == IMAGE_SHEET)
        wire_put_bool(reply, "sheet", true);
    if (listed->role == IMAGE_MASK || format != FORMAT_RGBA) {
        uint8_t *mask = task_new_array(&call->task, ink_mask_bytes(image->w, image->h), 1);
        if (!mask)
            return false;
        ink_mask_fill(mask, image->pixels, image->w, image->h, image->stride);
        wire_put_bin(reply, "mask", mask, ink_mask_bytes(image->w, image->h));
    }
    if (listed->role != IMAGE_MASK) {
        uint8_t *bytes;
        size_t size;
        if (!listed_image_encode(listed, format, &bytes, &size, &call->task.fault))
            return false;
        wire_put_string(reply, "format", pixel_format_name(format));
        wire_put_bin(reply, "pixels", bytes, size);
        free(bytes);
    }
    wire_close(reply);
    return true;
}

static void encode_lists(struct wire_writer *reply, const char *key,
                         const struct scenery_parts *parts, bool of_terrain) {
    wire_open_array(reply, key);
    for (const struct listed_bytes *list = parts->lists; list; list = list->next) {
        if (list->is_terrain != of_terrain)
            continue;
        wire_open_map(reply, NULL);
        encode_count(reply, "stamp", list->stamp);
        wire_put_bin(reply, "bytes", list->bytes, list->size);
        wire_close(reply);
    }
    wire_close(reply);
}

static bool encode_parts(struct task *task, void *state) {
    const struct scenery_op *op = state;
    const struct scenery_result *result = &op->result;
    struct call *call = call_of(task);
    enum pixel_format asked = op->request.encoding.format;
    if (result->images.items) {
        wire_open_array(&call->reply, "sheets");
        for (size_t i = 0; i < result->images.count; i++)
            if (!encode_sheet(call, result->images.items[i]))
                return false;
        wire_close(&call->reply);
    }
    encode_lists(&call->reply, "lists", &result->parts, false);
    encode_lists(&call->reply, "terrain_lists", &result->parts, true);
    wire_open_array(&call->reply, "images");
    for (const struct listed_image *image = result->parts.images; image; image = image->next)
        if (!encode_listed_image(call, image, asked == FORMAT_JPEG ? FORMAT_PNG : asked))
            return false;
    wire_close(&call->reply);
    return true;
}

static void encode_sprites(struct wire_writer *reply, const struct scenery_result *result) {
    encode_count(reply, "sprite_revision", result->sprite_revision);
    encode_count(reply, "sprites_version", result->sprites_version);
    encode_count(reply, "images_version", result->images_version);
    if (result->sprites.bytes.bytes) {
        wire_put_bin(reply, "sprites", result->sprites.bytes.bytes, result->sprites.bytes.size);
        wire_put_bool(reply, "sprites_thinned", result->sprites.are_thinned);
        wire_put_bool(reply, "all_sprites", result->sprites.are_all);
    }
    if (result->refusal.status)
        wire_put_string(reply, "move_refused", result->refusal.message);
    wire_open_array(reply, "tiles");
    for (size_t i = 0; i < result->tile_count; i++) {
        wire_put_int(reply, NULL, result->tiles[i].cell);
        encode_count(reply, NULL, result->tiles[i].stamp);
    }
    wire_close(reply);
}

static enum task_thread thread_for_parts(const struct scenery_op *op) {
    const struct scenery_result *result = &op->result;
    if (!result->parts.count && !result->images.count)
        return ON_FRAME_THREAD;
    bool is_raw = op->request.encoding.format == FORMAT_RGBA;
    return is_raw || result->parts.pixels <= PIXELS_ON_WORKER ? ON_WORKER : ON_BACKGROUND;
}

static bool encode_result(struct task *task, void *state) {
    struct scenery_op *op = state;
    const struct scenery_result *result = &op->result;
    struct call *call = call_of(task);
    struct wire_writer *reply = &call->reply;
    encode_view(reply, result->view);
    encode_format(call, op->request.encoding.format);
    encode_count(reply, "version", result->version);
    encode_count(reply, "edits", result->edits);
    wire_put_int(reply, "level", result->view->viewport.level);
    wire_put_bool(reply, "sorted_baked", result->sorted_baked);
    if (result->version != op->request.version)
        encode_layers(reply, result);
    wire_open_array(reply, "chunks");
    for (size_t i = 0; i < result->chunk_count; i++)
        encode_chunk(call, &result->chunks[i]);
    wire_close(reply);
    encode_terrain(reply, result);
    encode_sprites(reply, result);
    return (!op->lists_blocks || encode_blocks(call, result->view, &result->shown)) &&
           task_add(task, thread_for_parts(op), encode_parts, op);
}

bool op_scenery(struct call *call) {
    struct task *task = &call->task;
    struct scenery_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_request(call, op) && engine_scenery(task, &op->request, &op->result) &&
           task_add(task, ON_FRAME_THREAD, encode_result, op);
}
