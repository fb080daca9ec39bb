/* `put_tileset`, and `drop_tileset`. */
#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/property_fields.h"
#include "daemon/fields/tileset_document.h"
#include "engine/put_tileset.h"

#include <stdio.h>

static bool decode_name(struct call *call, struct text *name) {
    struct fault *fault = &call->task.fault;
    return wire_as_text(wire_find(call->request, "tileset"), "tileset", name, fault) &&
           decode_plain_text(call->request, "tileset", name, fault);
}

static bool decode_document(struct task *task, void *state) {
    struct put_tileset_request *request = state;
    char name[128];
    snprintf(name, sizeof name, "tileset '%.*s'", TEXT_ARG(request->name));
    request->document = decode_tileset(call_of(task)->request, name, &task->fault);
    return request->document != NULL;
}

static bool encode_tileset_count(struct task *task, void *state) {
    (void)state;
    encode_count(&call_of(task)->reply, "count", engine_of(task)->tilesets.count);
    return true;
}

static void clean_up(struct task *task, void *state) {
    (void)task;
    document_destroy(((struct put_tileset_request *)state)->document);
}

bool op_put_tileset(struct call *call) {
    struct task *task = &call->task;
    struct put_tileset_request *request = task_new_state(task, sizeof *request, clean_up);
    return request && decode_name(call, &request->name) &&
           task_add(task, ON_BACKGROUND, decode_document, request) &&
           engine_put_tileset(task, request) &&
           task_add(task, ON_FRAME_THREAD, encode_tileset_count, NULL);
}

bool op_drop_tileset(struct call *call) {
    struct text name;
    if (!decode_name(call, &name))
        return false;
    engine_drop_tileset(&call->service->engine, name);
    return encode_tileset_count(&call->task, NULL);
}
