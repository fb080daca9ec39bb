#include "client/sharing.h"

void sharing_finish(struct sharing *sharing) {
    region_finish(&sharing->current);
    region_finish(&sharing->former);
}

bool sharing_offer(struct sharing *sharing, struct wire_writer *request) {
    if (!sharing->wanted || sharing->refused || sharing->awaited)
        return false;
    wire_open_map(request, "shm");
    wire_open_array(request, "hold");
    if (sharing->held)
        wire_put_int(request, NULL, sharing->held - sharing->current.bytes);
    wire_close(request);
    wire_close(request);
    sharing->awaited = true;
    return true;
}

static bool change_region(struct sharing *sharing, const wire_value *description) {
    struct region region;
    struct fault ignored;
    if (!region_init(&region, description, &ignored))
        return false;
    if (sharing->held)
        sharing->former = sharing->current;
    else
        region_finish(&sharing->current);
    sharing->held = NULL;
    sharing->current = region;
    return true;
}

bool sharing_accept(struct sharing *sharing, struct reply *reply) {
    const wire_value *description = wire_find(reply->body, "shm");
    if (!description)
        return true;
    int64_t id;
    struct fault ignored;
    bool is_mapped = sharing->current.bytes &&
                     reply_int(description, "id", 0, INT64_MAX, &id, &ignored) &&
                     id == sharing->current.id;
    if (!is_mapped && !change_region(sharing, description)) {
        sharing->refused = true;
        return false;
    }
    reply->region = &sharing->current;
    return true;
}

void sharing_hold(struct sharing *sharing, const void *pixels) {
    region_finish(&sharing->former);
    sharing->held = pixels;
}
