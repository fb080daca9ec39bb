/* The fields that `frame`, `scenery` and `watch` share. */
#pragma once

#include "daemon/rpc/call.h"

enum {
    FRAME_WAIT_MS = 1000,      /* by default */
    FRAME_MAX_WAIT_MS = 50000, /* nng sends a request again after a minute */
    FRAME_MAX_BLOCKS = 1 << 17,
};

bool decode_have(struct call *call, struct stamp_set *have);

/* `*wait_ms` keeps its value if the field is missing. */
bool decode_wait(const wire_value *request, uint64_t *wait_ms, struct fault *fault);

bool decode_stand_ins(struct call *call, uint64_t wait_ms, enum stand_ins *stand_ins);

/* `blocks`: those whose art can show in the view, when it shows these layers. */
bool encode_blocks(struct call *call, const struct view *view, const struct draw_params *shown);
