#include "engine/worldgen/worldgen_params.h"

#include "base/limits.h"
#include "engine/worldgen/noise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    double default_value, min, max;
    bool whole;
} settings[WORLDGEN_SETTINGS] = {
    [WORLDGEN_SEED] = {"seed", 0, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER, true},
    [WORLDGEN_SCALE] = {"scale", 1024, 8, 16384, false},
    [WORLDGEN_OCTAVES] = {"octaves", 8, 1, FRACTAL_MAX_OCTAVES, true},
    [WORLDGEN_ROUGHNESS] = {"roughness", 0.55, 0, 1, false},
    [WORLDGEN_WARP] = {"warp", 0.125, 0, 2, false},
    [WORLDGEN_SEA_LEVEL] = {"sea_level", 0, -1, 1, false},
    [WORLDGEN_RELIEF] = {"relief", 2048, 0, 8192, false},
};

struct worldgen_params worldgen_params_default(void) {
    struct worldgen_params params = {0};
    for (int i = 0; i < WORLDGEN_SETTINGS; i++)
        params.values[i] = settings[i].default_value;
    return params;
}

const char *worldgen_setting_name(enum worldgen_setting setting) {
    return settings[setting].name;
}

bool worldgen_setting_is_whole(enum worldgen_setting setting) {
    return settings[setting].whole;
}

bool worldgen_params_set(struct worldgen_params *params, enum worldgen_setting setting,
                         double value, struct fault *fault) {
    double min = settings[setting].min, max = settings[setting].max;
    bool whole = settings[setting].whole;
    if (!(value >= min && value <= max) || (whole && value != floor(value)))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be a %s number from %.0f to %.0f",
                    settings[setting].name, whole ? "whole" : "finite", min, max);
    params->values[setting] = value + 0; /* -0 is the same setting as 0 */
    return true;
}

static bool parse_value(struct worldgen_params *params, enum worldgen_setting setting,
                        const char *text, struct fault *fault) {
    char *end;
    double value = strtod(text, &end);
    return worldgen_params_set(params, setting, end > text && (!*end || *end == ',') ? value : NAN,
                               fault);
}

static bool parse_pair(struct worldgen_params *params, const char *text, struct fault *fault) {
    struct text name = {text, strcspn(text, "=,")};
    for (enum worldgen_setting setting = 0; setting < WORLDGEN_SETTINGS; setting++)
        if (text_is(name, settings[setting].name))
            return parse_value(params, setting, text + name.size + (text[name.size] == '='), fault);
    return FAIL(fault, ISOBAKE_BAD_REQUEST,
                "'%.*s' is not scale, octaves, roughness, warp, sea_level or relief",
                TEXT_ARG(name));
}

bool worldgen_params_parse(const char *text, struct worldgen_params *params, struct fault *fault) {
    *params = worldgen_params_default();
    bool ok = strncmp(text, "seed=", strlen("seed="))
                  ? parse_value(params, WORLDGEN_SEED, text, fault)
                  : parse_pair(params, text, fault);
    for (text = strchr(text, ','); ok && text; text = strchr(text + 1, ','))
        ok = parse_pair(params, text + 1, fault);
    return ok;
}
