/* How much memory the layers of a map from memory will take. */
#include "engine/tiled/document.h"
#include "engine/tiled/tiled.h"

struct map_shape {
    int32_t w, h;
    bool is_staggered;
};

static size_t count_cells(const uint32_t *cells, int64_t w, struct box box) {
    size_t count = 0;
    for (int64_t y = box.y0; y < box.y1; y++)
        for (int64_t x = box.x0; x < box.x1; x++)
            count += (cells[y * w + x] & CELL_ID_MASK) != 0;
    return count;
}

/* A staggered map's blocks lie across its rows, so there this takes them all to be full. */
static size_t least_blocks(const uint32_t *cells, struct map_shape shape) {
    struct box whole = {0, 0, shape.w, shape.h};
    if (shape.is_staggered)
        return count_cells(cells, shape.w, whole) / BLOCK_CELLS;
    size_t blocks = 0;
    for (int64_t y = 0; y < shape.h; y += BLOCK_SIZE) {
        for (int64_t x = 0; x < shape.w; x += BLOCK_SIZE) {
            struct box block =
                box_intersection(whole, (struct box){x, y, x + BLOCK_SIZE, y + BLOCK_SIZE});
            blocks += cells[y * shape.w + x] & CELL_ID_MASK || count_cells(cells, shape.w, block);
        }
    }
    return blocks;
}

static size_t blocks_of_layers(const struct element *parent, struct map_shape shape) {
    size_t blocks = 0;
    element_for_each (layer, parent, "layers", NULL) {
        const struct element *data = element_child(layer, "data");
        const struct payload *payload = data ? data->payload : NULL;
        if (payload && payload->size == (size_t)shape.w * (size_t)shape.h * sizeof(uint32_t))
            blocks += least_blocks((const uint32_t *)(const void *)payload->bytes, shape);
        blocks += blocks_of_layers(layer, shape);
    }
    return blocks;
}

size_t tiled_least_bytes(const struct map_documents *documents) {
    const struct element *map = documents->map->root;
    struct map_shape shape = {.is_staggered =
                                  !strcmp(element_string(map, "orientation", ""), "staggered")};
    struct fault for_the_load_to_report;
    if (!element_int(map, "width", 0, INT32_MAX, &shape.w, &for_the_load_to_report) ||
        !element_int(map, "height", 0, INT32_MAX, &shape.h, &for_the_load_to_report))
        return 0;
    return blocks_of_layers(map, shape) * sizeof(struct block);
}
