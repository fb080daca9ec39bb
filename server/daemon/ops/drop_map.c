#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "engine/put_map.h"

bool op_drop_map(struct call *call) {
    struct fault *fault = &call->task.fault;
    struct map_target target;
    wire_accept(call->request, "if_revision");
    if (!decode_existing_target(call, &target))
        return fault->status == ISOBAKE_UNKNOWN_MAP;
    return engine_drop_map(&call->service->engine, &target, fault);
}
