/* The seed and the settings from which a world is generated. */
#pragma once

#include "base/fault.h"
#include "base/text.h"

enum setting {
    SETTING_SEED,
    SETTING_SCALE, /* tiles along a cell of the first octave */
    SETTING_OCTAVES,
    SETTING_ROUGHNESS, /* an octave's weight over that of the one before */
    SETTING_WARP,      /* how far noise of 1 moves a place, in units of the scale */
    SETTING_SEA_LEVEL, /* in units of the noise's bound */
    SETTING_RELIEF,    /* pixels from the sea to the highest that land can be */
    SETTING_COUNT
};

struct recipe {
    double values[SETTING_COUNT];
    bool without_verdicts;
};

struct recipe recipe_default(void);

const char *setting_name(enum setting setting);
bool setting_is_whole(enum setting setting);

/* Fails with `bad_request`, naming the setting and its range. */
bool recipe_set(struct recipe *recipe, enum setting setting, double value, struct fault *fault);

/* From a seed and any settings, as in "7" or "7,scale=512,sea_level=0.1". */
bool recipe_parse(const char *text, struct recipe *recipe, struct fault *fault);
