#include "engine/map/biome.h"

static const struct {
    int32_t elevation;
    uint32_t cost;
    uint32_t rgb[BIOME_COUNT]; /* meadow, desert, tundra, volcano */
} tiles[BIOME_TILE_END] = {
    [TILE_GROUND] = {0, 2, {0x7cb55b, 0xe0c184, 0xe4edf2, 0x544a4d}},
    [TILE_SCRUB] = {0, 3, {0x6aa651, 0xd2ae6e, 0xcbd9de, 0x463e43}},
    [TILE_ROAD] = {0, 1, {0xcdb083, 0xb98f5e, 0xa9a39b, 0x8a7468}},
    [TILE_SHORE] = {0, 3, {0xebdba4, 0xf1e0b0, 0xb4c3c9, 0x6e4a3c}},
    [TILE_SHALLOWS] = {-4, 0, {0x5db7d6, 0x58c4bd, 0x9fd2e6, 0xe8602a}},
    [TILE_DEEPS] = {-6, 0, {0x3f90c4, 0x329fae, 0x4f86b0, 0xf7a531}},
    [TILE_THICKET] = {10, 0, {0x468a48, 0x9aa552, 0x6d9486, 0x5c3f3a}},
    [TILE_TREE] = {18, 0, {0x357a4a, 0x6b9447, 0x3f6f68, 0x3b2d31}},
    [TILE_ROCK] = {12, 0, {0x97948c, 0xc08552, 0x8e98a5, 0x38343c}},
    [TILE_PEAK] = {64, 0, {0xf1f4f6, 0xd9a271, 0xfafcff, 0x9c3b2a}},
    [TILE_FIELD] = {2, 4, {0xe0bf55, 0xa8b25a, 0xb7b58e, 0x77683f}},
    [TILE_PAVING] = {0, 1, {0xc3bdb0, 0xe8d6b4, 0xb3bac4, 0x77707a}},
    [TILE_BRIDGE] = {3, 1, {0xa87a4c, 0x96693f, 0x8a6d55, 0x94888a}},
    [TILE_WALL] = {26, 0, {0xd8d2c4, 0xe3b97f, 0x9eabbc, 0x6a6270}},
    [TILE_GATE] = {18, 1, {0x8f5f36, 0x84532e, 0x6f5440, 0xb5803a}},
    [TILE_TOWER] = {52, 0, {0x7f92b8, 0x4fa3a5, 0x6f80a8, 0x8c3038}},
    [TILE_HOUSE] = {20, 0, {0xcf664b, 0xf3e8d2, 0xa5524a, 0xa39488}},
    [TILE_CRAG] = {34, 0, {0xadaba6, 0xb3713f, 0xb0bac6, 0x4b3438}},
    [TILE_SEA] = {-5, 0, {0x4aa1cd, 0x43b0b5, 0x73a9c9, 0xf0822d}},
    [TILE_PRAIRIE] = {0, 2, {0xa9bd66, 0xe9cf98, 0xd9dfdc, 0x655650}},
    [TILE_WOODLAND] = {0, 4, {0x53924a, 0xb5ac62, 0xa9c2bb, 0x41363a}},
    [TILE_HEATH] = {0, 4, {0x8f9c62, 0xd3a066, 0xbcc7cc, 0x4d4146}},
    [TILE_SCREE] = {0, 6, {0x9c9482, 0xc48a57, 0x9ca7b2, 0x403a41}},
    [TILE_CLIFF] = {0, 0, {0x88868a, 0xa96a42, 0x7d8898, 0x332d35}},
    [TILE_SNOW] = {0, 8, {0xd3e0f0, 0xe6c39a, 0xf0f5fb, 0xb5482b}},
};

void biome_palette(enum biome biome, struct palette *palette) {
    *palette = (struct palette){0};
    for (int tile = TILE_GROUND; tile < BIOME_TILE_END; tile++) {
        uint32_t color = __builtin_bswap32(tiles[tile].rgb[biome - 1] << 8 | 0xff);
        palette->tiles[tile] =
            (struct palette_entry){color, tiles[tile].elevation, tiles[tile].cost};
    }
}
