/* The seed and the settings from which a world is generated. */
#pragma once

#include "base/fault.h"
#include "base/text.h"

enum worldgen_setting {
    WORLDGEN_SEED,
    WORLDGEN_SCALE, /* tiles along a cell of the first octave */
    WORLDGEN_OCTAVES,
    WORLDGEN_ROUGHNESS, /* an octave's weight over that of the one before */
    WORLDGEN_WARP,      /* how far noise of 1 moves a place, in units of the scale */
    WORLDGEN_SEA_LEVEL, /* in units of the noise's bound */
    WORLDGEN_RELIEF,    /* pixels from the sea to the highest that land can be */
    WORLDGEN_SETTINGS
};

struct worldgen_params {
    double values[WORLDGEN_SETTINGS];
    bool without_verdicts;
};

struct worldgen_params worldgen_params_default(void);

const char *worldgen_setting_name(enum worldgen_setting setting);
bool worldgen_setting_is_whole(enum worldgen_setting setting);

/* Fails with `bad_request`, naming the setting and its range. */
bool worldgen_params_set(struct worldgen_params *params, enum worldgen_setting setting,
                         double value, struct fault *fault);

/* From a seed and any settings, as in "7" or "7,scale=512,sea_level=0.1". */
bool worldgen_params_parse(const char *text, struct worldgen_params *params, struct fault *fault);
