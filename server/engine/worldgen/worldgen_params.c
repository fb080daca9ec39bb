#include "engine/worldgen/worldgen_params.h"

#include "engine/worldgen/noise.h"
#include "wire/protocol.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    double usual, min, max;
    bool whole;
} settings[SETTING_COUNT] = {
    [SETTING_SEED] = {"seed", 0, -PROTOCOL_MAX_INTEGER, PROTOCOL_MAX_INTEGER, true},
    [SETTING_SCALE] = {"scale", 1024, 8, 16384, false},
    [SETTING_OCTAVES] = {"octaves", 8, 1, FRACTAL_MAX_OCTAVES, true},
    [SETTING_ROUGHNESS] = {"roughness", 0.55, 0, 1, false},
    [SETTING_WARP] = {"warp", 0.125, 0, 2, false},
    [SETTING_SEA_LEVEL] = {"sea_level", 0, -1, 1, false},
    [SETTING_RELIEF] = {"relief", 2048, 0, 8192, false},
};

struct recipe recipe_default(void) {
    struct recipe recipe = {0};
    for (int i = 0; i < SETTING_COUNT; i++)
        recipe.values[i] = settings[i].usual;
    return recipe;
}

const char *setting_name(enum setting setting) {
    return settings[setting].name;
}

bool setting_is_whole(enum setting setting) {
    return settings[setting].whole;
}

bool recipe_set(struct recipe *recipe, enum setting setting, double value, struct fault *fault) {
    double min = settings[setting].min, max = settings[setting].max;
    bool whole = settings[setting].whole;
    if (!(value >= min && value <= max) || (whole && value != floor(value)))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be a %s number from %.0f to %.0f",
                    settings[setting].name, whole ? "whole" : "finite", min, max);
    recipe->values[setting] = value + 0; /* -0 is the same setting as 0 */
    return true;
}

static bool parse_value(struct recipe *recipe, enum setting setting, const char *text,
                        struct fault *fault) {
    char *end;
    double value = strtod(text, &end);
    return recipe_set(recipe, setting, end > text && (!*end || *end == ',') ? value : NAN, fault);
}

static bool parse_pair(struct recipe *recipe, const char *text, struct fault *fault) {
    struct text name = {text, strcspn(text, "=,")};
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (text_is(name, settings[setting].name))
            return parse_value(recipe, setting, text + name.size + (text[name.size] == '='), fault);
    return FAIL(fault, ISOBAKE_BAD_REQUEST,
                "'%.*s' is not scale, octaves, roughness, warp, sea_level or relief",
                TEXT_ARG(name));
}

bool recipe_parse(const char *text, struct recipe *recipe, struct fault *fault) {
    *recipe = recipe_default();
    bool ok = strncmp(text, "seed=", strlen("seed="))
                  ? parse_value(recipe, SETTING_SEED, text, fault)
                  : parse_pair(recipe, text, fault);
    for (text = strchr(text, ','); ok && text; text = strchr(text + 1, ','))
        ok = parse_pair(recipe, text + 1, fault);
    return ok;
}
