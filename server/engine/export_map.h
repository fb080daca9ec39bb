/* Gives a map as it is now in the form of Tiled's files. */
#pragma once

#include "engine/engine.h"
#include "engine/export/export.h"

struct export_request {
    struct text map;
    bool is_json;
};

struct export_result {
    int64_t revision;
    struct exported_files files; /* the engine frees them when the task ends */
};

/* Its last step runs on a background thread, so that a step ON_SAME_THREAD may take long too. */
bool engine_export_map(struct task *task, const struct export_request *request,
                       struct export_result *result);

/* The most bytes that the files of one export may have. */
size_t engine_export_limit(const struct engine *engine);
