#include "client/frame_builder.h"

#include "base/array.h"
#include "geometry/zoom.h"

#include <stdlib.h>

enum { SIDE = ISOBAKE_CHUNK_SIZE, MAX_SCREEN_OFFSET = 1 << 24 };

/* As far from 0 as chunk_edge() stays exact. */
#define MAX_CHUNK_INDEX (INT64_C(1) << 40)

struct placed_chunk {
    isobake_blit blit; /* without a picture while there is nothing to draw */
    isobake_picture sent;
    bool has_fallback;
    int64_t fallback_stamp;
    isobake_area fallback_source;
};

void frame_builder_init(struct frame_builder *builder, const isobake_options *options) {
    *builder = (struct frame_builder){.shown.frame.zoom = 1};
    picture_cache_init(&builder->cache, options);
}

static void contents_finish(struct frame_contents *contents) {
    free(contents->chunks);
    free(contents->blocks.items);
    placed_sprites_finish(&contents->sprites);
}

void frame_builder_finish(struct frame_builder *builder) {
    picture_cache_finish(&builder->cache);
    contents_finish(&builder->shown);
    contents_finish(&builder->draft);
}

static bool read_fallback(const wire_value *map, struct placed_chunk *chunk, struct fault *fault) {
    isobake_area *source = &chunk->fallback_source;
    chunk->has_fallback = map != NULL;
    return !map || (reply_int(map, "stamp", 0, MAX_SAFE_INTEGER, &chunk->fallback_stamp, fault) &&
                    reply_int32(map, "sx", 0, SIDE - 1, &source->x, fault) &&
                    reply_int32(map, "sy", 0, SIDE - 1, &source->y, fault) &&
                    reply_int32(map, "sw", 1, SIDE - source->x, &source->w, fault) &&
                    reply_int32(map, "sh", 1, SIDE - source->y, &source->h, fault));
}

static bool read_place(const wire_value *map, isobake_blit *blit, struct fault *fault) {
    isobake_area *target = &blit->target;
    return reply_int(map, "cx", -MAX_CHUNK_INDEX, MAX_CHUNK_INDEX, &blit->cx, fault) &&
           reply_int(map, "cy", -MAX_CHUNK_INDEX, MAX_CHUNK_INDEX, &blit->cy, fault) &&
           reply_int32(map, "level", 0, MAX_LEVEL, &blit->level, fault) &&
           reply_int32(map, "x", -MAX_SCREEN_OFFSET, MAX_SCREEN_OFFSET, &target->x, fault) &&
           reply_int32(map, "y", -MAX_SCREEN_OFFSET, MAX_SCREEN_OFFSET, &target->y, fault) &&
           reply_int32(map, "w", 0, MAX_SCREEN_OFFSET, &target->w, fault) &&
           reply_int32(map, "h", 0, MAX_SCREEN_OFFSET, &target->h, fault);
}

static bool read_chunks(const struct reply *reply, struct frame_contents *contents,
                        struct fault *fault) {
    struct wire_list list;
    isobake_format format;
    if (!wire_as_list(wire_find(reply->body, "chunks"), "chunks", &list, fault) ||
        !reply_format(reply, &format, fault))
        return false;
    if (list.count > PICTURE_CACHE_MAX_PICTURES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "no viewport has %zu chunks", list.count);
    if (!ARRAY_RESERVE(contents->chunks, contents->chunk_capacity, list.count))
        return fail_no_memory(fault);
    contents->chunk_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        const wire_value *item = &list.items[i];
        struct placed_chunk *chunk = &contents->chunks[i];
        int64_t stamp;
        *chunk = (struct placed_chunk){.sent = {.w = SIDE, .h = SIDE, .format = format}};
        if (!read_place(item, &chunk->blit, fault) ||
            !reply_int(item, "stamp", 0, MAX_SAFE_INTEGER, &stamp, fault) ||
            !reply_pixels(reply, item, &chunk->sent, fault) ||
            !wire_optional_bool(item, "stand_in", &chunk->blit.stand_in, fault) ||
            !read_fallback(wire_find(item, "fallback"), chunk, fault))
            return false;
        chunk->sent.stamp = (uint64_t)stamp;
    }
    return true;
}

static bool read_contents(const struct reply *reply, struct frame_contents *contents,
                          struct fault *fault) {
    const wire_value *body = reply->body;
    isobake_frame *frame = &contents->frame;
    int64_t tile_w = 0, tile_h = 0;
    *frame = (isobake_frame){.zoom = 1};
    if (!reply_int(body, "revision", 0, INT64_MAX, &frame->revision, fault) ||
        !wire_as_bool(wire_find(body, "complete"), "complete", &frame->complete, fault) ||
        !wire_optional_bool(body, "clamped", &frame->clamped, fault) ||
        !wire_optional_finite(body, "zoom", &frame->zoom, fault) ||
        !wire_optional_int(body, "tile_width", 1, INT32_MAX, &tile_w, fault) ||
        !wire_optional_int(body, "tile_height", 1, INT32_MAX, &tile_h, fault))
        return false;
    frame->zoom = zoom_clamped(frame->zoom);
    contents->grid = (isobake_grid){(int32_t)tile_w, (int32_t)tile_h};
    if (!read_chunks(reply, contents, fault) ||
        !placed_sprites_read(&contents->sprites, reply, frame, fault) ||
        !reply_blocks(reply, &contents->blocks, fault))
        return false;
    frame->blocks = contents->blocks.items;
    frame->block_count = contents->blocks.count;
    return true;
}

/* Sprites' images are cached too, and one with a chunk's stamp must not be drawn as a chunk. */
static const isobake_picture *if_chunk(const isobake_picture *picture) {
    return picture && picture->w == SIDE && picture->h == SIDE ? picture : NULL;
}

static const isobake_picture *use_fallback(struct picture_cache *cache,
                                           const struct placed_chunk *chunk) {
    return chunk->has_fallback ? picture_cache_use(cache, (uint64_t)chunk->fallback_stamp) : NULL;
}

static bool choose_picture(struct picture_cache *cache, struct placed_chunk *chunk,
                           struct fault *fault) {
    isobake_blit *blit = &chunk->blit;
    blit->source = (isobake_area){0, 0, SIDE, SIDE};
    blit->picture = picture_cache_use(cache, chunk->sent.stamp);
    if (!blit->picture && chunk->sent.pixels) {
        blit->picture = picture_cache_add(cache, &chunk->sent, fault);
        return blit->picture != NULL;
    }
    if (!if_chunk(blit->picture)) {
        blit->picture = if_chunk(use_fallback(cache, chunk));
        blit->source = chunk->fallback_source;
        blit->stand_in = true;
    }
    return true;
}

static bool choose_pictures(struct picture_cache *cache, struct frame_contents *contents,
                            struct fault *fault) {
    bool all_kept = true;
    picture_cache_begin(cache);
    placed_sprites_use(&contents->sprites, cache);
    for (size_t i = 0; i < contents->chunk_count; i++)
        if (!picture_cache_use(cache, contents->chunks[i].sent.stamp))
            use_fallback(cache, &contents->chunks[i]);
    for (size_t i = 0; i < contents->chunk_count; i++) {
        struct placed_chunk *chunk = &contents->chunks[i];
        all_kept &= choose_picture(cache, chunk, fault);
        contents->frame.complete &= chunk->blit.picture && !chunk->blit.stand_in;
    }
    all_kept &= placed_sprites_add(&contents->sprites, cache, &contents->frame, fault);
    picture_cache_end(cache);
    return all_kept;
}

static void list_blits(struct frame_contents *contents) {
    isobake_frame *frame = &contents->frame;
    frame->blits = NULL;
    frame->blit_count = 0;
    placed_sprites_list(&contents->sprites, frame);
    for (size_t i = contents->chunk_count; i-- > 0;) {
        isobake_blit *blit = &contents->chunks[i].blit;
        if (blit->picture && blit->target.w && blit->target.h) {
            blit->next = frame->blits;
            frame->blits = blit;
            frame->blit_count++;
        }
    }
}

bool frame_builder_show(struct frame_builder *builder, const struct reply *reply,
                        struct fault *fault) {
    if (!read_contents(reply, &builder->draft, fault))
        return false;
    struct frame_contents former = builder->shown;
    builder->shown = builder->draft;
    builder->draft = former;
    bool all_kept = choose_pictures(&builder->cache, &builder->shown, fault);
    list_blits(&builder->shown);
    return all_kept;
}

void frame_builder_forget(struct frame_builder *builder) {
    builder->shown.chunk_count = builder->shown.sprites.count = 0;
}

/* Along one axis. A chunk that is off the screen gets no length. */
static void place(int64_t index, int level, double zoom, double origin, int32_t size,
                  int32_t *start, int32_t *length) {
    double from = chunk_edge(index, level, zoom) - origin;
    double to = chunk_edge(index + 1, level, zoom) - origin;
    bool is_seen = size > 0 && to > 0 && from < fmin(size, MAX_SCREEN_OFFSET);
    *start = is_seen ? (int32_t)from : 0;
    *length = is_seen ? (int32_t)(to - from) : 0;
}

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

void frame_builder_place(struct frame_builder *builder, const isobake_view *view) {
    struct frame_contents *contents = &builder->shown;
    if (view->zoom > 0 && isfinite(view->zoom))
        contents->frame.zoom = zoom_clamped(view->zoom);
    double zoom = contents->frame.zoom;
    isobake_point position = {finite_or_zero(view->x), finite_or_zero(view->y)};
    isobake_point center = isobake_grid_to_world(contents->grid, position, finite_or_zero(view->z));
    double left = viewport_origin(center.x, zoom, view->width);
    double top = viewport_origin(center.y, zoom, view->height);
    for (size_t i = 0; i < contents->chunk_count; i++) {
        isobake_blit *blit = &contents->chunks[i].blit;
        place(blit->cx, blit->level, zoom, left, view->width, &blit->target.x, &blit->target.w);
        place(blit->cy, blit->level, zoom, top, view->height, &blit->target.y, &blit->target.h);
    }
    placed_sprites_place(&contents->sprites, zoom,
                         (isobake_rect){left, top, view->width, view->height});
    list_blits(contents);
}
