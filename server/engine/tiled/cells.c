#include "engine/tiled/loader.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { BATCH_CELLS = 4096, DETECT_ZLIB_OR_GZIP = 32 };

/* Fills a layer, one rectangle at a time and row by row. */
struct cell_writer {
    struct loader *loader;
    size_t layer, earlier_bytes; /* `earlier_bytes` is that of the layers before it */
    enum use use;
    int64_t longest_side, offset_x, offset_y; /* the most of any tileset that it has used */

    const struct element *data; /* the element that errors point to */
    struct box box;
    int64_t x, y; /* the next cell */
};

static size_t cell_count(struct box box) {
    return (size_t)((box.x1 - box.x0) * (box.y1 - box.y0));
}

static bool blame(const struct cell_writer *writer) {
    struct loader *loader = writer->loader;
    fault_prefix(loader->fault, "layer '%s'", loader->def->layers[writer->layer].name);
    return element_blame(writer->data, loader->fault);
}

static bool use_cell(struct cell_writer *writer, uint32_t cell) {
    struct loader *loader = writer->loader;
    if (knows_tile(loader, cell))
        return use_tile(loader, cell, writer->use);
    fault_set(loader->fault, ISOBAKE_BAD_MAP, "tile id %u at (%d, %d) is outside every tileset",
              cell & CELL_ID_MASK, (int32_t)writer->x, (int32_t)writer->y);
    struct fault unplaced = *loader->fault;
    blame(writer);
    if (use_unknown_tile(loader, cell, writer->use))
        return true;
    if (loader->fault->status == ISOBAKE_BAD_MAP)
        *loader->fault = unplaced; /* the caller adds the place */
    return false;
}

static bool has_half_rows(const struct map_def *def) {
    return def->stagger == STAGGER_NONE && def->grid.tile_h % 2;
}

static void note_tileset(struct cell_writer *writer, uint32_t cell) {
    const struct map_def *def = writer->loader->def;
    const struct editor_tileset *tileset = map_def_tileset_of(def, cell);
    if (!def->editor_tileset_count)
        return;
    writer->longest_side =
        max64(writer->longest_side,
              writer->loader->tilesets[tileset - def->editor_tilesets].longest_side);
    writer->offset_x = max64(writer->offset_x, tileset->offset_x);
    writer->offset_y = max64(writer->offset_y, tileset->offset_y);
}

/* Tiled starts to draw at a point as far up and left of the layer's corner as its art may reach
 * down and right. If that lies in the upper half of a cell, it steps up by half a tile, rounded
 * down, so on a grid of odd height all rows end up half a pixel lower. Unless a tileset is offset
 * downwards, that is always so. Edits leave this as it was loaded, so that they stay local. */
static bool is_lowered(const struct cell_writer *writer) {
    isobake_grid grid = writer->loader->def->grid;
    int64_t tw = grid.tile_w, th = grid.tile_h;
    int64_t left = max64(0, writer->longest_side + writer->offset_x - tw), up = writer->offset_y;
    int64_t row =
        floor_div(-up * tw - left * th, tw * th) + floor_div(-up * tw + left * th, tw * th);
    return (row + 1) * th + 2 * up >= 0;
}

static bool put_cell(struct cell_writer *writer, uint32_t cell) {
    struct loader *loader = writer->loader;
    int32_t x = (int32_t)writer->x, y = (int32_t)writer->y;
    if (!box_contains(loader->used_cells, x, y)) {
        int64_t left = x & -BLOCK_SIZE, top = y & -BLOCK_SIZE;
        loader->used_cells = box_union(
            loader->used_cells, (struct box){left, top, left + BLOCK_SIZE, top + BLOCK_SIZE});
    }
    if (loader->only_measures)
        return true;
    const struct tile *known = tileset_find(&loader->def->tileset, cell);
    if ((!known || known->load_use < writer->use) && !use_cell(writer, cell))
        return false;
    if (has_half_rows(loader->def))
        note_tileset(writer, cell);
    isobake_tile tile = map_def_cell_to_tile(loader->def, x, y);
    return map_set_cell(loader->map, writer->layer, tile.x, tile.y, cell, loader->fault);
}

static bool check_room(const struct cell_writer *writer) {
    const struct loader *loader = writer->loader;
    size_t most = loader->options->max_bytes;
    return !most || writer->earlier_bytes + loader->map->trees[writer->layer].new_bytes <= most ||
           FAIL(loader->fault, ISOBAKE_TOO_LARGE,
                "with its cells, the maps would pass their limit of %zu MiB", most >> 20);
}

/* `size` is a whole number of cells, except at the end of broken data. */
static bool put_cells(struct cell_writer *writer, const uint8_t *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t cell;
        if (writer->y == writer->box.y1)
            return FAIL(writer->loader->fault, ISOBAKE_BAD_MAP,
                        "the data has more than the %zu cells that it should",
                        cell_count(writer->box));
        if (size - at < sizeof cell)
            break;
        memcpy(&cell, bytes + at, sizeof cell);
        if (cell & CELL_ID_MASK && !put_cell(writer, cell))
            return false;
        if (++writer->x == writer->box.x1) {
            writer->x = writer->box.x0;
            writer->y++;
        }
    }
    return check_room(writer);
}

static bool put_plain_cells(struct cell_writer *writer, const struct payload *payload) {
    const size_t batch = BATCH_CELLS * sizeof(uint32_t);
    for (size_t at = 0; at < payload->size; at += batch)
        if (!put_cells(writer, payload->bytes + at,
                       payload->size - at < batch ? payload->size - at : batch))
            return false;
    return true;
}

static bool fail_to_unpack(struct cell_writer *writer, const char *reason) {
    return FAIL(writer->loader->fault, ISOBAKE_BAD_MAP, "the compressed data is %s%s",
                reason ? "broken: " : "truncated", reason ? reason : "");
}

static bool inflate_cells(struct cell_writer *writer, const struct payload *payload) {
    z_stream stream = {.next_in = payload->bytes, .avail_in = (uInt)payload->size};
    int status = inflateInit2(&stream, MAX_WBITS + DETECT_ZLIB_OR_GZIP);
    bool ok = true;
    while (ok && status == Z_OK) {
        uint8_t batch[BATCH_CELLS * sizeof(uint32_t)];
        stream.next_out = batch;
        stream.avail_out = sizeof batch;
        status = inflate(&stream, Z_NO_FLUSH);
        ok = (status != Z_OK && status != Z_STREAM_END) ||
             put_cells(writer, batch, sizeof batch - stream.avail_out);
    }
    if (ok && status != Z_STREAM_END)
        ok = status == Z_MEM_ERROR ? fail_no_memory(writer->loader->fault)
                                   : fail_to_unpack(writer, stream.msg);
    inflateEnd(&stream);
    return ok;
}

static bool unzstd_cells(struct cell_writer *writer, const struct payload *payload) {
    ZSTD_DStream *stream = ZSTD_createDStream();
    ZSTD_inBuffer in = {payload->bytes, payload->size, 0};
    bool ok = stream || fail_no_memory(writer->loader->fault);
    for (size_t missing = 1; ok && missing;) {
        uint8_t batch[BATCH_CELLS * sizeof(uint32_t)];
        ZSTD_outBuffer out = {batch, sizeof batch, 0};
        missing = ZSTD_decompressStream(stream, &out, &in);
        if (ZSTD_getErrorCode(missing) == ZSTD_error_memory_allocation)
            ok = fail_no_memory(writer->loader->fault);
        else if (ZSTD_isError(missing))
            ok = fail_to_unpack(writer, ZSTD_getErrorName(missing));
        else if (missing && out.pos < out.size)
            ok = fail_to_unpack(writer, NULL);
        else
            ok = put_cells(writer, batch, out.pos);
    }
    ZSTD_freeDStream(stream);
    return ok;
}

static bool unpack(struct cell_writer *writer, const struct payload *payload,
                   const char *compression) {
    if (!*compression)
        return put_plain_cells(writer, payload);
    if (!strcmp(compression, "zlib") || !strcmp(compression, "gzip"))
        return inflate_cells(writer, payload);
    if (!strcmp(compression, "zstd"))
        return unzstd_cells(writer, payload);
    return FAIL(writer->loader->fault, ISOBAKE_BAD_MAP,
                "the compression '%.40s' is not zlib, gzip or zstd", compression);
}

/* Counts cells by whole blocks, since even a thin patch allocates those. */
static bool charge(struct loader *loader, struct box box) {
    loader->used.cells += (size_t)(ceil_div(box.x1 - box.x0, BLOCK_SIZE) *
                                   ceil_div(box.y1 - box.y0, BLOCK_SIZE) * BLOCK_CELLS);
    if (cell_count(box) > MAP_MAX_CELLS)
        return FAIL(loader->fault, ISOBAKE_TOO_LARGE, "it has %zu cells; the limit is %d",
                    cell_count(box), MAP_MAX_CELLS);
    return loader->used.cells <= TILED_MAX_CELLS ||
           FAIL(loader->fault, ISOBAKE_TOO_LARGE, "the layers together have more than %d cells",
                TILED_MAX_CELLS);
}

static bool fill(struct cell_writer *writer, struct payload *payload, const char *compression) {
    struct box box = writer->box;
    if (!charge(writer->loader, box) || !unpack(writer, payload, compression))
        return false;
    payload_finish(payload);
    size_t filled = (size_t)((writer->y - box.y0) * (box.x1 - box.x0) + writer->x - box.x0);
    return filled == cell_count(box) ||
           FAIL(writer->loader->fault, ISOBAKE_BAD_MAP,
                "the data is truncated: it has %zu of %zu cells", filled, cell_count(box));
}

/* `area` is a layer or one of its chunks, and `data` is where its cells are. */
static bool read_patch(struct cell_writer *writer, const struct element *area,
                       const struct element *data, const char *compression) {
    const int32_t most = TILED_MAX_COORDINATE;
    struct loader *loader = writer->loader;
    struct fault *fault = loader->fault;
    int32_t x = 0, y = 0;
    int32_t w = (int32_t)loader->def->cells.x1, h = (int32_t)loader->def->cells.y1;
    if (!element_int(area, "x", -most, most, &x, fault) ||
        !element_int(area, "y", -most, most, &y, fault) ||
        !element_int(area, "startx", -most, most, &x, fault) ||
        !element_int(area, "starty", -most, most, &y, fault) ||
        !element_int(area, "width", 0, MAP_MAX_CELLS, &w, fault) ||
        !element_int(area, "height", 0, MAP_MAX_CELLS, &h, fault))
        return false;
    writer->data = data ? data : area;
    writer->box = (struct box){x, y, x + w, w ? y + h : y};
    writer->x = x;
    writer->y = y;
    if (data && data->payload && (data->payload->size || loader->in_memory))
        return fill(writer, data->payload, compression) || blame(writer);
    if (cell_count(writer->box))
        loader_warn(loader, WARNING_LAYER_DATA, writer->data,
                    "layer '%s': it has no data, and is taken as empty",
                    loader->def->layers[writer->layer].name);
    return true;
}

bool read_cells(struct loader *loader, const struct element *element, size_t layer) {
    struct map_def *def = loader->def;
    struct cell_writer writer = {loader, layer, .use = use_of_layer(def, &def->layers[layer])};
    for (size_t i = 0; i < layer; i++)
        writer.earlier_bytes += loader->map->trees[i].new_bytes;
    /* XML says on <data> what JSON says on the layer. */
    bool xml = element->kind == ELEMENT_TAG;
    const struct element *data = element_child(element, "data"), *holder = xml ? data : element;
    const char *compression = strcmp(element_string(holder, "encoding", ""), "base64")
                                  ? ""
                                  : element_string(holder, "compression", "");
    element_for_each (chunk, holder, "chunks", "chunk") {
        if (!read_patch(&writer, chunk, xml ? chunk : element_child(chunk, "data"), compression))
            return false;
    }
    bool has_cells = data && data->payload && data->payload->size;
    bool is_chunked = def->infinite || element_first(holder, "chunks", "chunk");
    if ((has_cells || !is_chunked) && !read_patch(&writer, element, data, compression))
        return false;
    def->layers[layer].is_lowered = has_half_rows(def) && is_lowered(&writer);
    return true;
}
