#include "tilesets.h"

#include "assets.h"
#include "errors.h"

const isobake_tileset tilesets[TILESETS] = {
    {sizeof *tilesets, "ground", FIRST_GROUND, .shared = true},
    {sizeof *tilesets, "props", FIRST_PROP, .shared = true},
    {sizeof *tilesets, "objects", FIRST_OBJECT, .shared = true},
};

static bool send_tileset(isobake_client *client, isobake_tileset tileset) {
    tileset.size = sizeof tileset;
    tileset.image = asset_load_png(tileset.name);
    bool sent =
        tileset.image.data && succeeded(client, isobake_put_tileset(client, &tileset, NULL));
    asset_free(tileset.image);
    return sent;
}

/* Tiled puts a tile's bottom left corner on that of its cell, so the offset centres the art. */
static bool send_props(isobake_client *client) {
    static const isobake_property blocks = {"cost", ISOBAKE_PROPERTY_INT, .number = 0};
    isobake_tile_def tiles[PROPS];
    for (uint32_t id = 0; id < PROPS; id++)
        tiles[id] =
            (isobake_tile_def){sizeof *tiles, id, .properties = {&blocks, id != PROP_BONES}};
    return send_tileset(client, (isobake_tileset){.name = "props",
                                                  .tile_w = PROP_W,
                                                  .tile_h = PROP_H,
                                                  .offset_x = (TILE_W - PROP_W) / 2,
                                                  .offset_y = PROP_FOOT - TILE_H / 2,
                                                  .tiles = tiles,
                                                  .tile_count = PROPS});
}

static void animate(isobake_tile_def *tile, isobake_tile_frame *frames, uint32_t count,
                    int32_t ms) {
    for (uint32_t i = 0; i < count; i++)
        frames[i] = (isobake_tile_frame){tile->id + i, ms};
    tile->animation = frames;
    tile->frame_count = count;
}

/* An object's position is the middle of its cell, so its footprint moves half a tile forward. */
static bool send_objects(isobake_client *client) {
    static const isobake_property centered[] = {
        {"footprint_x", ISOBAKE_PROPERTY_FLOAT, .number = 0.5},
        {"footprint_y", ISOBAKE_PROPERTY_FLOAT, .number = 0.5}};
    isobake_tile_def tiles[OBJECTS];
    isobake_tile_frame flames[FLAME_FRAMES], whirl[PORTAL_FRAMES];
    for (uint32_t id = 0; id < OBJECTS; id++)
        tiles[id] = (isobake_tile_def){sizeof *tiles, id, .properties = {centered, 2}};
    animate(&tiles[OBJECT_BRAZIER], flames, FLAME_FRAMES, 110);
    animate(&tiles[OBJECT_PORTAL], whirl, PORTAL_FRAMES, 80);
    return send_tileset(client, (isobake_tileset){.name = "objects",
                                                  .tile_w = PROP_W,
                                                  .tile_h = PROP_H,
                                                  .offset_y = PROP_FOOT,
                                                  .tiles = tiles,
                                                  .tile_count = OBJECTS});
}

bool tilesets_send(isobake_client *client) {
    isobake_tileset ground = {.name = "ground", .tile_w = TILE_W, .tile_h = TILE_H};
    return send_tileset(client, ground) && send_props(client) && send_objects(client);
}
