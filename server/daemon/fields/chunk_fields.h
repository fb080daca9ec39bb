/* The fields that `frame`, `scenery` and `watch` share. */
#pragma once

#include "daemon/rpc/call.h"

enum {
    FRAME_WAIT_MS = 1000,      /* by default */
    FRAME_MAX_WAIT_MS = 50000, /* nng sends a request again after a minute */
    FRAME_MAX_BLOCKS = 1 << 17,
};

bool decode_have(struct call *call, struct stamp_set *have);

/* Each leaves the result as it is if the field is missing. */
bool decode_wait(const wire_value *request, uint64_t *wait_ms, struct fault *fault);
bool decode_stand_ins(const wire_value *request, enum stand_ins *stand_ins, struct fault *fault);

/* Writes `blocks`: the blocks whose art can show in the view, in the layers of `shown`. */
bool encode_blocks(struct call *call, const struct view *view, const struct draw_params *shown);
