#include "daemon/rpc/generate.h"

#include "base/array.h"
#include "engine/map/biome.h"

static bool read_recipe(const wire_value *fields, struct worldgen_params *worldgen,
                        struct fault *fault) {
    bool verdicts = true;
    *worldgen = worldgen_params_default();
    for (enum worldgen_setting setting = 0; setting < WORLDGEN_SETTINGS; setting++) {
        const wire_value *field = wire_find(fields, worldgen_setting_name(setting));
        double value;
        if ((field || setting == WORLDGEN_SEED) &&
            !(wire_as_double(field, worldgen_setting_name(setting), &value, fault) &&
              worldgen_params_set(worldgen, setting, value, fault)))
            return false;
    }
    if (!wire_optional_bool(fields, "verdicts", &verdicts, fault))
        return false;
    worldgen->without_verdicts = !verdicts;
    return true;
}

/* What describes a map with an edge would be lost on this one, so it is refused. */
static bool check_other_fields(const wire_value *request, struct fault *fault) {
    static const char *const names[] = {"width", "height", "tiles", "heights"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (wire_find(request, names[i]))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "give generate or %s, not both", names[i]);
    int64_t side;
    if (wire_optional_int(request, "tile_width", WORLD_TILE_W, WORLD_TILE_W, &side, fault) &&
        wire_optional_int(request, "tile_height", WORLD_TILE_H, WORLD_TILE_H, &side, fault))
        return true;
    return FAIL(fault, ISOBAKE_BAD_REQUEST,
                "a generated map has a tile_width of %d and a tile_height of %d", WORLD_TILE_W,
                WORLD_TILE_H);
}

/* Both of the service's members are fixed while it runs, so any thread may call this. */
static struct map *generate(const struct service *service, struct worldgen_params worldgen,
                            const struct palette *palette, struct fault *fault) {
    worldgen.without_verdicts |= service->options.without_verdicts;
    return world_map_create(&worldgen, palette, service->blocks, fault);
}

struct map *generate_from_request(struct call *call, const struct palette *palette) {
    const wire_value *fields = wire_find(call->request, "generate");
    struct worldgen_params worldgen;
    if (!wire_expect_map(fields, "generate", &call->fault) ||
        !check_other_fields(call->request, &call->fault))
        return NULL;
    if (read_recipe(fields, &worldgen, &call->fault))
        return generate(call->service, worldgen, palette, &call->fault);
    fault_prefix(&call->fault, "generate");
    return NULL;
}

bool generate_at_start(struct service *service, const struct worldgen_params *worldgen,
                       struct fault *fault) {
    struct text name = text_of(GENERATED_MAP_NAME);
    if (map_registry_find(&service->maps, name))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "--generate: another map is already named '" GENERATED_MAP_NAME "'");
    struct palette palette;
    biome_palette(BIOME_MEADOW, &palette);
    struct map *map = generate(service, *worldgen, &palette, fault);
    bool entry = map && map_registry_put(&service->maps, name, map, fault);
    map_unref(map);
    return entry;
}

void generate_describe(const struct worldgen_params *worldgen, struct wire_writer *reply) {
    wire_open_map(reply, "generate");
    for (enum worldgen_setting setting = 0; setting < WORLDGEN_SETTINGS; setting++) {
        double value = worldgen->values[setting];
        if (worldgen_setting_is_whole(setting))
            wire_put_int(reply, worldgen_setting_name(setting), (int64_t)value);
        else
            wire_put_double(reply, worldgen_setting_name(setting), value);
    }
    wire_put_bool(reply, "verdicts", !worldgen->without_verdicts);
    wire_close(reply);
}

void generate_write_stats(const struct block_cache *store, struct wire_writer *reply) {
    int64_t counts[WORLD_COUNTERS];
    for (enum world_counter counter = 0; counter < WORLD_COUNTERS; counter++)
        counts[counter] = (int64_t)(block_cache_counted(store, counter) & MAX_SAFE_INTEGER);
    wire_put_int(reply, "generated_blocks", counts[BLOCKS_GENERATED]);
    wire_put_int(reply, "dropped_blocks", counts[BLOCKS_DROPPED]);
    wire_put_int(reply, "block_bytes", counts[BLOCKS_HELD] * GENERATED_BLOCK_BYTES);
    wire_put_int(reply, "uniform_blocks", counts[BLOCKS_UNIFORM]);
    wire_put_int(reply, "culled_blocks", counts[BLOCKS_CULLED]);
    wire_put_int(reply, "uniform_chunks", counts[CHUNKS_UNIFORM]);
    wire_put_int(reply, "bakes_saved",
                 max64(counts[CHUNKS_UNIFORM] - counts[CHUNKS_UNIFORM_BAKED], 0));
}
