/* What the frame thread counts. The bakery has counters of its own. */
#pragma once

#include "util/histogram.h"

#include <isobake/status.h>

struct counters {
    uint64_t requests, frames, renders;
    uint64_t errors[ISOBAKE_FAILED + 1]; /* by status */
    uint64_t hits, misses; /* chunks whose pixels a reply needed, by whether the cache had them */
    uint64_t incomplete_frames;
    uint64_t bytes_sent;
    struct histogram request_time; /* from a request's arrival to its reply */
};
