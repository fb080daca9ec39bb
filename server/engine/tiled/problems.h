/* Warnings, and things that are missing or unusable. Whether one of those is an error depends on
 * what needs it, which is known only later in the load. */
#pragma once

#include "engine/map/source_image.h"
#include "engine/tiled/document.h"

struct loader;

enum warning {
    WARNING_PARALLAX,
    WARNING_BLEND_MODE,
    WARNING_TEXT,
    WARNING_SHEET_SIZE,
    WARNING_ANIMATION,
    WARNING_COST,
    WARNING_SNAPPED_OBJECTS,
    WARNING_SHAPE,
    /* A map keeps only the first warning of each kind above, but every one of the kinds below. */
    WARNING_LAYER_DATA,
    WARNING_IMAGE,
    WARNING_TILE,
    WARNING_TILESET,
    WARNING_TEMPLATE,
};

void loader_warn(struct loader *loader, enum warning kind, const struct element *where,
                 const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Call it after a failure. With the option `report_error` it reports the fault, and gives true if
 * the load can go on. */
bool loader_carry_on(struct loader *loader);

/* What needs a tile or an image: nothing, only hidden parts of the map, or something drawn. */
enum use { USE_NONE, USE_HIDDEN, USE_DRAWN };

struct problem {
    /* The image of the tiles that are affected. Reading it fails with the message, unless a marker
     * may be shown. */
    struct source_image marker;
    struct problem *next;
    enum warning kind;
    enum use use;
    bool shows_marker;
    isobake_status status;
    char message[];
};

/* Turns the loader's fault into a problem, which the map's tileset owns. `path` is the file that
 * could not be read, or null. Gives null, and leaves a fault, if the load must fail. */
struct problem *note_problem(struct loader *loader, enum warning kind, const char *path);

/* Says that something needs what is missing. False if the load must then fail. */
bool use_problem(struct loader *loader, struct problem *problem, enum use use);

/* At the end of a load: warns of each problem, or puts the one that failed the load into the
 * fault. */
void report_problems(struct loader *loader, bool has_loaded);
