#include "support/worlds.h"

#include "support/testing.h"

struct worldgen_params worldgen_params_from_text(const char *text) {
    struct worldgen_params params;
    struct fault fault;
    assert_ok(worldgen_params_parse(text, &params, &fault), fault);
    return params;
}

struct worldgen_params random_worldgen_params(struct random *random) {
    static const double ranges[WORLDGEN_SETTINGS][2] = {
        [WORLDGEN_SCALE] = {8, 16384},  [WORLDGEN_OCTAVES] = {1, 12},
        [WORLDGEN_ROUGHNESS] = {0, 1},  [WORLDGEN_WARP] = {0, 2},
        [WORLDGEN_SEA_LEVEL] = {-1, 1}, [WORLDGEN_RELIEF] = {0, 8192}};
    struct worldgen_params params = worldgen_params_default();
    params.values[WORLDGEN_SEED] = random_int(random, -1000000, 1000000);
    for (enum worldgen_setting setting = WORLDGEN_SCALE; setting < WORLDGEN_SETTINGS; setting++) {
        const double *range = ranges[setting];
        double between = random_double(random, range[0], range[1]);
        const double choices[] = {range[random_int(random, 0, 1)], params.values[setting],
                                  worldgen_setting_is_whole(setting) ? (int)between : between};
        struct fault fault;
        assert_ok(worldgen_params_set(&params, setting, choices[random_int(random, 0, 2)], &fault),
                  fault);
    }
    return params;
}

void peer_generate(struct peer *peer, const char *name, const struct worldgen_params *params) {
    struct wire_writer *request = peer_begin(peer, "{'op': 'put_map', 'map': '%s'}", name);
    wire_open_map(request, "generate");
    for (enum worldgen_setting setting = 0; setting < WORLDGEN_SETTINGS; setting++)
        wire_put_double(request, worldgen_setting_name(setting), params->values[setting]);
    wire_put_bool(request, "verdicts", !params->without_verdicts);
    wire_close(request);
    assert_succeeded(peer_send(peer));
}

struct map *local_map(const struct local *local, const char *name) {
    return map_registry_find(&local->service->engine.maps, text_of(name))->map;
}

isobake_tile chunk_centre(struct chunk_key key) {
    struct box box = chunk_box(key);
    int64_t across = (box.x0 + box.x1) / WORLD_TILE_W, down = (box.y0 + box.y1) / WORLD_TILE_H;
    return (isobake_tile){(int32_t)((down + across) / 2), (int32_t)((down - across) / 2)};
}

struct chunk_key chunk_over(isobake_tile tile, int level) {
    int64_t size = (int64_t)CHUNK_SIZE << level;
    return (struct chunk_key){floor_div(((int64_t)tile.x - tile.y) * WORLD_TILE_W / 2, size),
                              floor_div(((int64_t)tile.x + tile.y) * WORLD_TILE_H / 2, size),
                              level};
}

struct image peer_render_chunk(struct peer *peer, const char *name, struct chunk_key key,
                               const char *fields) {
    isobake_tile centre = chunk_centre(key);
    return peer_render(peer,
                       "{'op': 'render', 'map': '%s', 'camera': {'x': %d, 'y': %d, 'zoom': %.17g},"
                       " 'viewport': {'w': %d, 'h': %d}%s}",
                       name, centre.x, centre.y, 1.0 / (1 << key.level), CHUNK_SIZE, CHUNK_SIZE,
                       fields);
}
