#include "cli/load/verifier.h"

#include "client/client_state.h"
#include "engine/codecs/decode.h"
#include "geometry/zoom.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    SIDE = ISOBAKE_CHUNK_SIZE,
    ROW_BYTES = SIDE * 4,
    CHUNK_BYTES = SIDE * ROW_BYTES,
    PENDING_HASH = 0, /* matches anything */
    GARBLED_HASH = 1  /* matches nothing */
};

bool verifier_init(struct verifier *verifier, isobake_client *client, isobake_grid grid,
                   bool of_renders, struct fault *fault) {
    *verifier = (struct verifier){client, grid, of_renders, .scratch = calloc(1, CHUNK_BYTES)};
    if (!verifier->scratch)
        return fail_no_memory(fault);
    verifier->empty_hash = XXH3_64bits(verifier->scratch, CHUNK_BYTES);
    return true;
}

void verifier_finish(struct verifier *verifier) {
    isobake_client_destroy(verifier->client);
    free(verifier->scratch);
}

static uint64_t hash_chunk(struct verifier *verifier, const isobake_picture *picture) {
    struct fault ignored;
    struct image image;
    const void *bytes = picture->pixels;
    size_t size = picture->pixels_size;
    if (picture->format == ISOBAKE_RGBA)
        return XXH3_64bits(bytes, size);
    if (picture->format == ISOBAKE_LZ4)
        return decode_lz4(bytes, size, verifier->scratch, CHUNK_BYTES, &ignored)
                   ? XXH3_64bits(verifier->scratch, CHUNK_BYTES)
                   : GARBLED_HASH;
    bool is_chunk = decode_image(bytes, size, SIDE * SIDE, &image, &ignored) && image.w == SIDE &&
                    image.h == SIDE;
    uint64_t hash = is_chunk ? XXH3_64bits(image.pixels, CHUNK_BYTES) : GARBLED_HASH;
    image_finish(&image);
    return hash;
}

bool verifier_upload(void *verifier, isobake_picture *picture) {
    picture->texture.id = hash_chunk(verifier, picture);
    return true;
}

/* The chunk that a zoomed pixel lies in. */
static int64_t chunk_at(double pixel, int level, double zoom) {
    int64_t index = (int64_t)floor(pixel / ((SIDE << level) * zoom));
    return index + (chunk_edge(index + 1, level, zoom) <= pixel);
}

/* A view that shows the sample's chunks whole and unscaled, side by side. */
static isobake_view view_of_chunks(struct verifier *verifier) {
    isobake_view view = verifier->view;
    isobake_point center =
        isobake_grid_to_world(verifier->grid, (isobake_point){view.x, view.y}, 0);
    isobake_point origin = {viewport_origin(center.x, view.zoom, view.width),
                            viewport_origin(center.y, view.zoom, view.height)};
    int level = zoom_level(view.zoom);
    struct box window = {chunk_at(origin.x, level, view.zoom), chunk_at(origin.y, level, view.zoom),
                         chunk_at(origin.x + view.width - 1, level, view.zoom) + 1,
                         chunk_at(origin.y + view.height - 1, level, view.zoom) + 1};
    window.x1 = min64(window.x1, window.x0 + SAMPLE_MAX_SIDE);
    window.y1 = min64(window.y1, window.y0 + SAMPLE_MAX_SIDE);
    verifier->window = window;
    verifier->origin = origin;

    double half = (SIDE << level) / 2.0;
    center = (isobake_point){(double)(window.x0 + window.x1) * half,
                             (double)(window.y0 + window.y1) * half};
    isobake_point position = isobake_world_to_grid(verifier->grid, center, 0);
    view.x = position.x;
    view.y = position.y;
    view.zoom = 1.0 / (1 << level);
    view.width = (int32_t)(window.x1 - window.x0) * SIDE;
    view.height = (int32_t)(window.y1 - window.y0) * SIDE;
    view.format = ISOBAKE_RGBA;
    return view;
}

void verifier_begin(struct verifier *verifier, const void *sampled, const isobake_view *view) {
    verifier->view = *view;
    verifier->window = (struct box){0, 0, 1, 1};
    verifier->is_misplaced = false;
    verifier->served = verifier->fresh = (struct sample){0};
    isobake_view fresh = verifier->of_renders ? *view : view_of_chunks(verifier);
    fresh.fresh = true;
    if (isobake_render(verifier->client, &fresh, &verifier->fresh_picture, &verifier->ticket) ==
        ISOBAKE_PENDING)
        verifier->sampled = sampled;
}

static int64_t window_width(const struct verifier *verifier) {
    return verifier->window.x1 - verifier->window.x0;
}

static int64_t window_size(const struct verifier *verifier) {
    return window_width(verifier) * (verifier->window.y1 - verifier->window.y0);
}

static bool lies_between_edges(int32_t start, int32_t length, int64_t index, double zoom,
                               double origin) {
    int level = zoom_level(zoom);
    return start == chunk_edge(index, level, zoom) - origin &&
           start + length == chunk_edge(index + 1, level, zoom) - origin;
}

static void take_blit(struct verifier *verifier, const isobake_blit *blit) {
    struct box window = verifier->window;
    isobake_area target = blit->target;
    double zoom = verifier->view.zoom;
    if (blit->level != zoom_level(zoom) ||
        !lies_between_edges(target.x, target.w, blit->cx, zoom, verifier->origin.x) ||
        !lies_between_edges(target.y, target.h, blit->cy, zoom, verifier->origin.y))
        verifier->is_misplaced = true;
    else if (box_contains(window, blit->cx, blit->cy) && !blit->stand_in)
        verifier->served
            .hashes[(blit->cy - window.y0) * window_width(verifier) + blit->cx - window.x0] =
            blit->picture->texture.id;
}

static void sight_render(struct sample *sighting, const isobake_client *client) {
    sighting->revision = client->rendered_revision;
    sighting->hashes[0] = XXH3_64bits(client->rendered.pixels, client->rendered.pixels_size);
}

void verifier_take(struct verifier *verifier, const isobake_client *client,
                   const isobake_frame *frame) {
    struct sample *served = &verifier->served;
    served->has_arrived = true;
    served->epoch = isobake_epoch(client);
    if (verifier->of_renders) {
        sight_render(served, client);
        return;
    }
    served->revision = frame->revision;
    for (int64_t i = 0; i < window_size(verifier); i++)
        served->hashes[i] = frame->complete ? verifier->empty_hash : PENDING_HASH;
    for (const isobake_blit *blit = frame->blits; blit; blit = blit->next)
        take_blit(verifier, blit);
}

void verifier_take_failure(struct verifier *verifier) {
    verifier->served.has_arrived = verifier->served.has_failed = true;
}

static uint64_t hash_part(struct verifier *verifier, const isobake_picture *whole, int64_t column,
                          int64_t row) {
    if (whole->format != ISOBAKE_RGBA || (column + 1) * SIDE > whole->w ||
        (row + 1) * SIDE > whole->h)
        return GARBLED_HASH;
    const uint8_t *corner = (const uint8_t *)whole->pixels + (row * whole->w + column) * ROW_BYTES;
    for (int64_t y = 0; y < SIDE; y++)
        memcpy(verifier->scratch + y * SIDE, corner + y * whole->w * 4, ROW_BYTES);
    return XXH3_64bits(verifier->scratch, CHUNK_BYTES);
}

static void poll_fresh(struct verifier *verifier, struct load_results *results) {
    struct sample *fresh = &verifier->fresh;
    isobake_status status = isobake_poll(verifier->client, verifier->ticket);
    if (status == ISOBAKE_PENDING)
        return;
    fresh->has_arrived = true;
    fresh->has_failed = status != ISOBAKE_OK;
    fresh->epoch = isobake_epoch(verifier->client);
    if (fresh->has_failed) {
        load_results_add_error(results, status, isobake_message(verifier->client));
    } else if (verifier->of_renders) {
        sight_render(fresh, verifier->client);
    } else {
        int64_t width = window_width(verifier);
        fresh->revision = verifier->client->rendered_revision;
        for (int64_t i = 0; i < window_size(verifier); i++)
            fresh->hashes[i] = hash_part(verifier, verifier->fresh_picture, i % width, i / width);
    }
}

static void condemn(const struct verifier *verifier, const char *flaw,
                    struct load_results *results) {
    const isobake_view *view = &verifier->view;
    if (!results->wrong++)
        fault_set(&results->first_wrong, ISOBAKE_FAILED,
                  "the frame at camera %.17g,%.17g, zoom %.17g and revision %" PRId64 " %s",
                  view->x, view->y, view->zoom, verifier->served.revision, flaw);
}

static void judge(const struct verifier *verifier, struct load_results *results) {
    const struct sample *served = &verifier->served, *fresh = &verifier->fresh;
    int compared = 0, different = 0;
    for (int64_t i = 0; !served->has_failed && !fresh->has_failed && i < window_size(verifier);
         i++) {
        compared += served->hashes[i] != PENDING_HASH;
        different += served->hashes[i] != PENDING_HASH && served->hashes[i] != fresh->hashes[i];
    }
    if (verifier->is_misplaced)
        condemn(verifier, "has a chunk in the wrong place", results);
    else if (different && served->epoch == fresh->epoch && served->revision == fresh->revision)
        condemn(verifier, "differs from a fresh render", results);
    else if (compared && !different)
        results->verified++;
    else
        results->unverifiable++;
}

void verifier_poll(struct verifier *verifier, struct load_results *results) {
    if (verifier->sampled && !verifier->fresh.has_arrived)
        poll_fresh(verifier, results);
    if (verifier->sampled && verifier->fresh.has_arrived && verifier->served.has_arrived) {
        judge(verifier, results);
        verifier->sampled = NULL;
    }
}
