#include "engine/worldgen/generator.h"

#include "base/hash.h"
#include "engine/map/biome.h"
#include "geometry/box.h"
#include "util/simd.h"

/* Land is measured from the sea, in thousandths of the most that a fractal can be. */
enum { FRACTAL_BOUND = NOISE_BOUND * (FRACTAL_ONE / NOISE_ONE), MILLE = FRACTAL_BOUND / 1000 };
enum {
    DEEPS_END = -55 * MILLE,
    SEA_END = -18 * MILLE,
    BEACH_RISES = 3 * MILLE,
    BEACH_END = 8 * MILLE,
    HILLS_BEGIN = 60 * MILLE,
    HILLS_END = 440 * MILLE,
    VALLEY = 560 * MILLE, /* the value of `ridges` at a valley's floor */
};

/* Altitude is a share of the relief. Plains, massifs and ridges each add up to their own part of
 * it. */
enum { FULL = 1 << 16, PERCENT = FULL / 100 };
enum { PLAINS_SHARE = 14 * PERCENT, MASSIF_SHARE = 36 * PERCENT, RIDGES_SHARE = 50 * PERCENT };
enum { TREE_LINE = 16 * PERCENT, ROCK_LINE = 22 * PERCENT, CLIFF_LINE = 31 * PERCENT };
enum { SNOW_LINE = 45 * PERCENT };

enum { DRY = -170 * MILLE, DAMP = -20 * MILLE, WET = 70 * MILLE };

const uint8_t generator_tiles[] = {TILE_DEEPS,   TILE_SEA,    TILE_SHALLOWS, TILE_SHORE,
                                   TILE_PRAIRIE, TILE_GROUND, TILE_SCRUB,    TILE_WOODLAND,
                                   TILE_THICKET, TILE_TREE,   TILE_ROCK,     TILE_HEATH,
                                   TILE_SCREE,   TILE_CLIFF,  TILE_SNOW,     0};

/* How far `value` has come from `from` to `to`. */
static int64_t progress(int32_t value, int32_t from, int32_t to) {
    return (clamp64(value, from, to) - from) * ((INT64_C(1) << 32) / (to - from)) >> 16;
}

static int32_t altitude_of(int32_t above, int32_t ridges) {
    int64_t plains = progress(above, BEACH_RISES, HILLS_END);
    int64_t hills = progress(above, HILLS_BEGIN, HILLS_END);
    int64_t crest = FULL - progress(ridges, 0, VALLEY);
    int64_t mountains = MASSIF_SHARE * hills + RIDGES_SHARE * (crest * crest >> 16);
    return (int32_t)((PLAINS_SHARE * plains + (hills * mountains >> 16)) >> 16);
}

static int32_t height_of(const struct generator *generator, int32_t altitude) {
    return (int32_t)((int64_t)altitude * generator->relief >> 16);
}

int32_t generator_height(const struct generator *generator, int32_t land, int32_t ridges) {
    return height_of(generator, altitude_of(land - generator->sea_level, ridges));
}

bool generator_has_ridges(const struct generator *generator, int32_t land) {
    return land - generator->sea_level > HILLS_BEGIN;
}

uint8_t generator_plain_tile(const struct generator *generator, int32_t land) {
    int32_t above = land - generator->sea_level;
    if (above < SEA_END)
        return above < DEEPS_END ? TILE_DEEPS : TILE_SEA;
    return above < 0 ? TILE_SHALLOWS : above < BEACH_END ? TILE_SHORE : 0;
}

/* `random_bits` scatters trees and boulders, and roughens the borders between tiles. */
static uint8_t inland_tile(int32_t altitude, int32_t moisture, uint64_t random_bits) {
    int32_t jitter = (int32_t)(random_bits & 0xff) - 128, dice = (int32_t)(random_bits >> 8 & 0xff);
    altitude += jitter * 4 + moisture / 16;
    if (altitude >= CLIFF_LINE)
        return altitude >= SNOW_LINE ? TILE_SNOW : TILE_CLIFF;
    if (altitude >= TREE_LINE)
        return dice < 4 ? TILE_ROCK : altitude >= ROCK_LINE ? TILE_SCREE : TILE_HEATH;
    moisture += jitter * 20;
    if (moisture >= WET) {
        int32_t density = (int32_t)min64(30 + (moisture - WET) / 200, 150);
        return dice >= density ? TILE_WOODLAND : dice % 4 ? TILE_TREE : TILE_THICKET;
    }
    if (moisture >= DAMP)
        return dice < 3 ? TILE_TREE : dice < 8 ? TILE_THICKET : TILE_SCRUB;
    if (moisture >= DRY)
        return dice < 2 ? TILE_THICKET : dice < 18 ? TILE_SCRUB : TILE_GROUND;
    return dice < 1 ? TILE_ROCK : TILE_PRAIRIE;
}

/* Places in the noise, with room for one fractal's values at each. */
struct probes {
    uint64_t x[MAX_SAMPLES], y[MAX_SAMPLES];
    int32_t values[MAX_SAMPLES];
    size_t count;
};

static void probe(const struct generator *generator, const struct fractal *fractal,
                  struct probes *probes) {
    generator->kernel(fractal, probes->x, probes->y, probes->values, probes->count);
}

static void warp(const struct generator *generator, struct probes *probes) {
    int32_t along_x[MAX_SAMPLES], along_y[MAX_SAMPLES];
    generator->kernel(&generator->warp_x, probes->x, probes->y, along_x, probes->count);
    generator->kernel(&generator->warp_y, probes->x, probes->y, along_y, probes->count);
    for (size_t i = 0; i < probes->count; i++) {
        probes->x[i] += (uint64_t)(along_x[i] * generator->warp);
        probes->y[i] += (uint64_t)(along_y[i] * generator->warp);
    }
}

/* Probes a fractal at some of the places only. */
static void probe_some(const struct generator *generator, const struct fractal *fractal,
                       const struct probes *all, const uint16_t *chosen, size_t count,
                       int32_t *values) {
    struct probes some;
    some.count = count;
    for (size_t n = 0; n < count; n++) {
        some.x[n] = all->x[chosen[n]];
        some.y[n] = all->y[chosen[n]];
    }
    probe(generator, fractal, &some);
    for (size_t n = 0; n < count; n++)
        values[chosen[n]] = some.values[n];
}

/* Fills in the run's water and beaches, and lists the other places. Returns how many they are. */
static size_t sample_coast(const struct generator *generator, const struct probes *land,
                           struct samples *run, uint16_t *inland) {
    size_t count = 0;
    for (size_t i = 0; i < land->count; i++) {
        uint8_t tile = generator_plain_tile(generator, land->values[i]);
        run->tiles[i] = tile;
        run->heights[i] = tile == TILE_SHORE ? generator_height(generator, land->values[i], 0) : 0;
        inland[count] = (uint16_t)i;
        count += !tile;
    }
    return count;
}

/* Ridges and moisture are worked out only at the places where they matter. */
static void sample_inland(const struct generator *generator, const struct probes *land,
                          struct samples *run, const uint16_t *inland, size_t count) {
    if (!count)
        return;
    uint16_t hills[MAX_SAMPLES];
    int32_t moisture[MAX_SAMPLES], ridges[MAX_SAMPLES];
    size_t hill_count = 0;
    for (size_t n = 0; n < count; n++) {
        ridges[inland[n]] = 0;
        hills[hill_count] = inland[n];
        hill_count += generator_has_ridges(generator, land->values[inland[n]]);
    }
    probe_some(generator, &generator->moisture, land, inland, count, moisture);
    probe_some(generator, &generator->ridges, land, hills, hill_count, ridges);
    for (size_t n = 0; n < count; n++) {
        size_t i = inland[n];
        int32_t altitude = altitude_of(land->values[i] - generator->sea_level, ridges[i]);
        uint64_t tile = (uint64_t)(run->x[i] >> 1) << 32 | (uint32_t)(run->y[i] >> 1);
        run->heights[i] = height_of(generator, altitude);
        run->tiles[i] = inland_tile(altitude, moisture[i], hash_mix(tile ^ generator->seed));
    }
}

void generator_sample(const struct generator *generator, struct samples *run) {
    struct probes land;
    uint16_t inland[MAX_SAMPLES];
    land.count = run->count;
    for (size_t i = 0; i < run->count; i++) {
        land.x[i] = generator->origin_x + (uint64_t)run->x[i] * generator->step;
        land.y[i] = generator->origin_y + (uint64_t)run->y[i] * generator->step;
    }
    warp(generator, &land);
    probe(generator, &generator->land, &land);
    sample_inland(generator, &land, run, inland, sample_coast(generator, &land, run, inland));
}

static void apply_params(struct generator *generator, const struct worldgen_params *params) {
    const double *values = params->values;
    uint64_t seed = hash_with(0, (uint64_t)(int64_t)values[WORLDGEN_SEED]);
    int octaves = (int)values[WORLDGEN_OCTAVES];
    double roughness = values[WORLDGEN_ROUGHNESS];
    *generator = (struct generator){
        .warp_x = fractal_make(seed + 1, 1, 1, 0, false),
        .warp_y = fractal_make(seed + 2, 1, 1, 0, false),
        .land = fractal_make(seed + 3, 0, octaves, roughness, false),
        .ridges = fractal_make(seed + 4, 3, (int)clamp64(octaves - 3, 1, 5), roughness * 0.8, true),
        .moisture = fractal_make(seed + 5, 2, (int)clamp64(octaves - 2, 1, 6), 0.72, false),
        .kernel = fractal_simd() && !simd_is_refused() ? fractal_simd() : fractal_scalar,
        .seed = seed,
        .step = (uint64_t)(0x1p31 / values[WORLDGEN_SCALE]),
        .warp = (int64_t)(values[WORLDGEN_WARP] * (0x1p32 / FRACTAL_ONE)),
        .sea_level = (int32_t)(values[WORLDGEN_SEA_LEVEL] * FRACTAL_BOUND),
        .relief = (int32_t)(values[WORLDGEN_RELIEF] * (1 << HEIGHT_SHIFT)),
        .noise_bound = NOISE_BOUND,
        .noise_slope = NOISE_SLOPE,
        .has_verdicts = !params->without_verdicts};
}

static int32_t land_at_origin(const struct generator *generator) {
    struct probes origin = {.count = 1, .x = {generator->origin_x}, .y = {generator->origin_y}};
    warp(generator, &origin);
    probe(generator, &generator->land, &origin);
    return origin.values[0] - generator->sea_level;
}

/* Rates the origin as a starting point. The best is open ground, with water and trees beside it and
 * a mountain not far off. */
static int64_t origin_score(const struct generator *generator) {
    enum { RING = 8, NEAR = 4, FAR = 60 }; /* the last two scale `ring` to half tiles */
    static const int ring[RING][2] = {{4, 0},  {3, 3},   {0, 4},  {-3, 3},
                                      {-4, 0}, {-3, -3}, {0, -4}, {3, -3}};
    struct samples run = {.count = 2 * RING + 1}; /* a near ring, a far one, and the origin */
    for (int i = 0; i < RING; i++) {
        run.x[i] = NEAR * ring[i][0];
        run.y[i] = NEAR * ring[i][1];
        run.x[RING + i] = FAR * ring[i][0];
        run.y[RING + i] = FAR * ring[i][1];
    }
    generator_sample(generator, &run);
    bool water = false, trees = false;
    int64_t summit = 0;
    for (int i = 0; i < RING; i++) {
        water |= run.tiles[i] == TILE_SHALLOWS;
        trees |= run.tiles[i] == TILE_TREE;
        summit = max64(summit, run.heights[RING + i]);
    }
    bool open = run.tiles[2 * RING] == TILE_GROUND || run.tiles[2 * RING] == TILE_SCRUB;
    return (8 * open + 2 * water + trees) * (int64_t)generator->relief + 4 * summit;
}

/* Picks a place in the noise for tile (0, 0). It depends on the seed alone, so that a change of
 * settings reshapes the same country. */
static void choose_origin(struct generator *generator, const struct worldgen_params *params) {
    enum { CANDIDATES = 4096 };
    struct worldgen_params defaults = worldgen_params_default();
    struct generator model;
    defaults.values[WORLDGEN_SEED] = params->values[WORLDGEN_SEED];
    apply_params(&model, &defaults);
    int64_t best = -1;
    for (uint64_t i = 0; i < CANDIDATES; i++) {
        model.origin_x = hash_with(model.seed, 2 * i);
        model.origin_y = hash_with(model.seed, 2 * i + 1);
        int32_t land = land_at_origin(&model);
        int64_t score = land >= BEACH_END && land < 4 * BEACH_END ? origin_score(&model) : -1;
        if (score > best) {
            best = score;
            generator->origin_x = model.origin_x;
            generator->origin_y = model.origin_y;
        }
    }
}

void generator_init(struct generator *generator, const struct worldgen_params *params) {
    apply_params(generator, params);
    choose_origin(generator, params);
}

void generator_coarsen(struct generator *generator, int pitch) {
    /* An octave stays if each side of its cells gets two samples. */
    int doublings = -1;
    while ((2 * generator->step * (uint64_t)pitch) << (doublings + 1) <= UINT64_C(1)
                                                                             << NOISE_CELL_SHIFT)
        doublings++;
    fractal_coarsen(&generator->land, doublings);
    /* A crease is finer than its octave, and the scatter of trees hides the detail of moisture. */
    fractal_coarsen(&generator->ridges, doublings - 1);
    fractal_coarsen(&generator->moisture, doublings - 2);
}
