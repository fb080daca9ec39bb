#include "engine/tiled/loader.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { BATCH_CELLS = 4096, DETECT_ZLIB_OR_GZIP = 32 };

/* A rectangle of a layer, which is filled row by row. */
struct cell_writer {
    struct loader *loader;
    size_t layer;
    struct box box;
    int64_t x, y; /* the next cell */
};

static size_t cell_count(struct box box) {
    return (size_t)((box.x1 - box.x0) * (box.y1 - box.y0));
}

static bool put_cell(struct cell_writer *writer, uint32_t cell) {
    struct loader *loader = writer->loader;
    int32_t x = (int32_t)writer->x, y = (int32_t)writer->y;
    if (!tileset_find(&loader->def->tileset, cell))
        return FAIL(loader->fault, ISOBAKE_BAD_MAP,
                    "tile id %u at (%d, %d) is outside every tileset", cell & CELL_ID_MASK, x, y);
    if (!box_contains(loader->used_cells, x, y)) {
        int64_t left = x & -BLOCK_SIZE, top = y & -BLOCK_SIZE;
        loader->used_cells = box_union(
            loader->used_cells, (struct box){left, top, left + BLOCK_SIZE, top + BLOCK_SIZE});
    }
    isobake_tile tile = map_def_cell_to_tile(loader->def, x, y);
    return map_set_cell(loader->map, writer->layer, tile.x, tile.y, cell, loader->fault);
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
        return put_cells(writer, payload->bytes, payload->size);
    if (!strcmp(compression, "zlib") || !strcmp(compression, "gzip"))
        return inflate_cells(writer, payload);
    if (!strcmp(compression, "zstd"))
        return unzstd_cells(writer, payload);
    return FAIL(writer->loader->fault, ISOBAKE_BAD_MAP,
                "the compression '%.40s' is not zlib, gzip or zstd", compression);
}

/* Counts whole blocks, since those are what a thin patch costs. */
static bool charge(struct loader *loader, struct box box) {
    loader->cells += (size_t)(ceil_div(box.x1 - box.x0, BLOCK_SIZE) *
                              ceil_div(box.y1 - box.y0, BLOCK_SIZE) * BLOCK_CELLS);
    if (cell_count(box) > MAP_MAX_CELLS)
        return FAIL(loader->fault, ISOBAKE_TOO_LARGE, "it has %zu cells; the limit is %d",
                    cell_count(box), MAP_MAX_CELLS);
    return loader->cells <= TILED_MAX_CELLS ||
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
static bool read_patch(struct loader *loader, size_t layer, const struct element *area,
                       const struct element *data, const char *compression) {
    const int32_t most = TILED_MAX_COORDINATE;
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
    struct cell_writer writer = {loader, layer, {x, y, x + w, w ? y + h : y}, x, y};
    if (data && data->payload ? fill(&writer, data->payload, compression)
                              : FAIL(fault, ISOBAKE_BAD_MAP, "it has no data"))
        return true;
    fault_prefix(fault, "layer '%s'", loader->def->layers[layer].name);
    return element_blame(data ? data : area, fault);
}

bool read_cells(struct loader *loader, const struct element *element, size_t layer) {
    /* XML says on <data> what JSON says on the layer. */
    bool xml = element->kind == ELEMENT_TAG;
    const struct element *data = element_child(element, "data"), *holder = xml ? data : element;
    const char *compression = strcmp(element_string(holder, "encoding", ""), "base64")
                                  ? ""
                                  : element_string(holder, "compression", "");
    element_for_each (chunk, holder, "chunks", "chunk") {
        if (!read_patch(loader, layer, chunk, xml ? chunk : element_child(chunk, "data"),
                        compression))
            return false;
    }
    bool has_cells = data && data->payload && data->payload->size;
    if (!has_cells && (loader->def->infinite || element_first(holder, "chunks", "chunk")))
        return true;
    return read_patch(loader, layer, element, data, compression);
}
