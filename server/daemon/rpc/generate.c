#include "daemon/rpc/generate.h"

#include "base/array.h"
#include "engine/map/biome.h"

static bool read_recipe(const wire_value *fields, struct recipe *recipe, struct fault *fault) {
    bool verdicts = true;
    *recipe = recipe_default();
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        const wire_value *field = wire_find(fields, setting_name(setting));
        double value;
        if ((field || setting == SETTING_SEED) &&
            !(wire_as_double(field, setting_name(setting), &value, fault) &&
              recipe_set(recipe, setting, value, fault)))
            return false;
    }
    if (!wire_optional_bool(fields, "verdicts", &verdicts, fault))
        return false;
    recipe->without_verdicts = !verdicts;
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
static struct map *generate(const struct service *service, struct recipe recipe,
                            const struct palette *palette, struct fault *fault) {
    recipe.without_verdicts |= service->options.without_verdicts;
    return world_map_create(&recipe, palette, service->blocks, fault);
}

struct map *generate_from_request(struct call *call, const struct palette *palette) {
    const wire_value *fields = wire_find(call->request, "generate");
    struct recipe recipe;
    if (!wire_expect_map(fields, "generate", &call->fault) ||
        !check_other_fields(call->request, &call->fault))
        return NULL;
    if (read_recipe(fields, &recipe, &call->fault))
        return generate(call->service, recipe, palette, &call->fault);
    fault_prefix(&call->fault, "generate");
    return NULL;
}

bool generate_at_start(struct service *service, const struct recipe *recipe, struct fault *fault) {
    struct text name = text_of(GENERATED_MAP_NAME);
    if (atlas_find(&service->atlas, name))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "--generate: another map is already named '" GENERATED_MAP_NAME "'");
    struct palette palette;
    biome_palette(BIOME_MEADOW, &palette);
    struct map *map = generate(service, *recipe, &palette, fault);
    bool served = map && atlas_put(&service->atlas, name, map, fault);
    map_unref(map);
    return served;
}

void generate_describe(const struct world *world, struct wire_writer *reply) {
    wire_open_map(reply, "generate");
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        double value = world->recipe.values[setting];
        if (setting_is_whole(setting))
            wire_put_int(reply, setting_name(setting), (int64_t)value);
        else
            wire_put_double(reply, setting_name(setting), value);
    }
    wire_put_bool(reply, "verdicts", !world->recipe.without_verdicts);
    wire_close(reply);
}

void generate_write_stats(const struct store *store, struct wire_writer *reply) {
    int64_t counts[WORLD_COUNTERS];
    for (enum world_counter counter = 0; counter < WORLD_COUNTERS; counter++)
        counts[counter] = (int64_t)(store_counted(store, counter) & PROTOCOL_MAX_INTEGER);
    wire_put_int(reply, "generated_blocks", counts[BLOCKS_GENERATED]);
    wire_put_int(reply, "dropped_blocks", counts[BLOCKS_DROPPED]);
    wire_put_int(reply, "block_bytes", counts[BLOCKS_HELD] * STORE_BLOCK_BYTES);
    wire_put_int(reply, "uniform_blocks", counts[BLOCKS_UNIFORM]);
    wire_put_int(reply, "culled_blocks", counts[BLOCKS_CULLED]);
    wire_put_int(reply, "uniform_chunks", counts[CHUNKS_UNIFORM]);
    wire_put_int(reply, "bakes_saved",
                 max64(counts[CHUNKS_UNIFORM] - counts[CHUNKS_UNIFORM_BAKED], 0));
}
