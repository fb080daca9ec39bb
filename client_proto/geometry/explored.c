/* What a player has seen. docs/sight.md describes the saved form. */
#include "geometry/shadowcast.h"
#include "geometry/terrain_internal.h"

#include <stdlib.h>
#include <string.h>

struct isobake_explored {
    isobake_fog fog;
    struct tile_bytes area;
    struct box in_sight; /* no tile outside it is in sight, so fading need not look there */
    uint8_t cells[];
};

isobake_status isobake_explored_create(isobake_tile origin, int32_t columns, int32_t rows,
                                       isobake_explored **explored) {
    *explored = NULL;
    struct box tiles = box_moved((struct box){0, 0, columns, rows}, origin.x, origin.y);
    if (box_is_empty(tiles) || !box_encloses(ENDLESS_BOUNDS, tiles))
        return ISOBAKE_BAD_REQUEST;
    if ((int64_t)columns * rows > ISOBAKE_MAX_EXPLORED_TILES)
        return ISOBAKE_TOO_LARGE;
    isobake_explored *made = calloc(1, sizeof *made + (size_t)columns * (size_t)rows);
    if (!made)
        return ISOBAKE_NO_MEMORY;
    made->fog = (isobake_fog){origin.x, origin.y, columns, rows, made->cells};
    made->area = (struct tile_bytes){tiles, made->cells};
    *explored = made;
    return ISOBAKE_OK;
}

void isobake_explored_destroy(isobake_explored *explored) {
    free(explored);
}

void isobake_explored_fade(isobake_explored *explored) {
    struct box box = box_intersection(explored->in_sight, explored->area.tiles);
    for (int64_t y = box.y0; y < box.y1 && box.x0 < box.x1; y++) {
        uint8_t *row = tile_byte(explored->area, box.x0, y);
        for (int64_t i = 0; i < box.x1 - box.x0; i++)
            row[i] = row[i] ? ISOBAKE_REMEMBERED : ISOBAKE_UNSEEN;
    }
    explored->in_sight = (struct box){0};
}

isobake_status isobake_explored_look(isobake_explored *explored, const isobake_terrain *terrain,
                                     isobake_tile eye, int32_t radius) {
    isobake_status status = sight_check_radius(radius);
    if (status != ISOBAKE_OK)
        return status;
    shadowcast(terrain, eye, radius, explored->area, ISOBAKE_IN_SIGHT);
    explored->in_sight = box_union(explored->in_sight, sight_square(eye, radius));
    return ISOBAKE_OK;
}

isobake_status isobake_explored_set(isobake_explored *explored, isobake_tile first,
                                    isobake_tile last, isobake_visibility visibility) {
    if ((unsigned)visibility > ISOBAKE_IN_SIGHT)
        return ISOBAKE_BAD_REQUEST;
    struct box box = {first.x, first.y, (int64_t)last.x + 1, (int64_t)last.y + 1};
    box = box_intersection(box, explored->area.tiles);
    for (int64_t y = box.y0; y < box.y1 && box.x0 < box.x1; y++)
        memset(tile_byte(explored->area, box.x0, y), (int)visibility, (size_t)(box.x1 - box.x0));
    if (visibility == ISOBAKE_IN_SIGHT)
        explored->in_sight = box_union(explored->in_sight, box);
    return ISOBAKE_OK;
}

isobake_visibility isobake_explored_at(const isobake_explored *explored, isobake_tile tile) {
    return box_contains(explored->area.tiles, tile.x, tile.y)
               ? (isobake_visibility)*tile_byte(explored->area, tile.x, tile.y)
               : ISOBAKE_UNSEEN;
}

const isobake_fog *isobake_explored_fog(const isobake_explored *explored) {
    return &explored->fog;
}

/* The saved form: these little-endian words, two bits for each cell, and a word of checksum. */

enum { WORD_MAGIC, WORD_VERSION, WORD_X, WORD_Y, WORD_W, WORD_H, HEADER_WORDS };
enum { MAGIC = 'I' | 'F' << 8 | 'O' << 16 | 'G' << 24, VERSION = 1 };
enum { WORD_BYTES = 4, HEADER_BYTES = HEADER_WORDS * WORD_BYTES, CELLS_PER_BYTE = 4 };

static void put_word(uint8_t *bytes, uint32_t word) {
    for (int i = 0; i < WORD_BYTES; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

static uint32_t word_at(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* FNV-1a. The project's other hashes are free to change between releases, and this is not. */
static uint32_t checksum(const uint8_t *bytes, size_t size) {
    uint32_t hash = UINT32_C(2166136261);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * UINT32_C(16777619);
    return hash;
}

static uint64_t saved_size(uint64_t cell_count) {
    return HEADER_BYTES + (cell_count + CELLS_PER_BYTE - 1) / CELLS_PER_BYTE + WORD_BYTES;
}

isobake_status isobake_explored_save(const isobake_explored *explored, void *bytes, size_t capacity,
                                     size_t *size) {
    const isobake_fog *fog = &explored->fog;
    size_t count = (size_t)fog->w * (size_t)fog->h;
    *size = saved_size(count);
    if (!bytes || *size > capacity)
        return bytes ? ISOBAKE_TOO_LARGE : ISOBAKE_OK;
    uint8_t *out = memset(bytes, 0, *size);
    const int32_t header[HEADER_WORDS] = {MAGIC, VERSION, fog->x, fog->y, fog->w, fog->h};
    for (size_t i = 0; i < HEADER_WORDS; i++)
        put_word(out + i * WORD_BYTES, (uint32_t)header[i]);
    for (size_t i = 0; i < count; i++)
        out[HEADER_BYTES + i / CELLS_PER_BYTE] |= fog->cells[i] << i % CELLS_PER_BYTE * 2;
    put_word(out + *size - WORD_BYTES, checksum(out, *size - WORD_BYTES));
    return ISOBAKE_OK;
}

static bool read_header(const uint8_t *in, size_t size, int32_t header[HEADER_WORDS]) {
    if (!in || size < saved_size(1))
        return false;
    for (size_t i = 0; i < HEADER_WORDS; i++)
        header[i] = (int32_t)word_at(in + i * WORD_BYTES);
    return header[WORD_MAGIC] == MAGIC && header[WORD_VERSION] == VERSION &&
           size == saved_size((uint64_t)(uint32_t)header[WORD_W] * (uint32_t)header[WORD_H]) &&
           word_at(in + size - WORD_BYTES) == checksum(in, size - WORD_BYTES);
}

isobake_status isobake_explored_load(const void *bytes, size_t size, isobake_explored **explored) {
    *explored = NULL;
    const uint8_t *in = bytes;
    int32_t header[HEADER_WORDS];
    if (!read_header(in, size, header))
        return ISOBAKE_BAD_REQUEST;
    isobake_explored *made;
    isobake_status status = isobake_explored_create((isobake_tile){header[WORD_X], header[WORD_Y]},
                                                    header[WORD_W], header[WORD_H], &made);
    if (status != ISOBAKE_OK)
        return status;
    for (size_t i = 0; i < (size_t)made->fog.w * (size_t)made->fog.h; i++) {
        made->cells[i] = in[HEADER_BYTES + i / CELLS_PER_BYTE] >> i % CELLS_PER_BYTE * 2 & 3;
        if (made->cells[i] > ISOBAKE_IN_SIGHT) {
            isobake_explored_destroy(made);
            return ISOBAKE_BAD_REQUEST;
        }
    }
    made->in_sight = made->area.tiles;
    *explored = made;
    return ISOBAKE_OK;
}
