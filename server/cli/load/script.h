/* What a simulated client does, as docs/load.md describes it. Parsing does no I/O. */
#pragma once

#include "base/fault.h"
#include "base/text.h"

#include <stdint.h>

enum step_kind {
    STEP_WAIT,
    STEP_JUMP,
    STEP_MOVE,
    STEP_WALK,
    STEP_SWEEP,
    STEP_ZOOM,
    STEP_EDIT,
    STEP_SCATTER
};

/* A range from which a value is picked at random each time that a step begins. */
struct random_range {
    double low, high;
};

struct coordinate {
    struct random_range range;
    bool is_percent; /* of the map, else in tiles */
};

enum { SCRIPT_MAX_SCATTER = 64 };

struct script_step {
    enum step_kind kind;
    struct coordinate x, y;
    struct random_range seconds, speed, zoom, tile, count;
    bool has_tile;
};

struct load_script {
    struct script_step *steps;
    size_t count, capacity;
};

/* A fault names the line. The script is zeroed on failure. */
bool script_parse(struct load_script *script, struct text source, struct fault *fault);
void script_finish(struct load_script *script);

/* The source of a built-in script, or null. */
const char *script_built_in(const char *name);

#define SCRIPT_BUILT_IN_NAMES "rest, walk, pan, teleport, zoom, edit, strategy"
