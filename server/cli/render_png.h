/* Streams any rectangle of a map to a PNG file, in bands that workers bake and compress. */
#pragma once

#include "engine/sprites/draw_list.h"

enum { RENDER_MAX_SIDE = 1 << 22, RENDER_MAX_WORKERS = 256 };

struct render_job {
    const struct map *map;
    struct draw_params params;
    struct box box;
    int workers;
    const char *path;
    bool shows_progress;             /* as a bar on standard error */
    const struct draw_list *sprites; /* sorted, for a screen that is `box`; or null */
};

/* The file is whole or untouched. A terminating signal takes effect only after the unfinished file
 * is removed, so call this on the process's only thread. */
bool render_png(const struct render_job *job, struct fault *fault);
