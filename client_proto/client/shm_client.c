#include "client/shm_client.h"

void shm_client_finish(struct shm_client *shm) {
    shm_mapping_finish(&shm->current);
    shm_mapping_finish(&shm->former);
}

bool shm_client_offer(struct shm_client *shm, struct wire_writer *request) {
    if (!shm->wanted || shm->refused || shm->awaited)
        return false;
    wire_open_map(request, "shm");
    wire_open_array(request, "hold");
    if (shm->held)
        wire_put_int(request, NULL, shm->held - shm->current.bytes);
    wire_close(request);
    wire_close(request);
    shm->awaited = true;
    return true;
}

static bool change_mapping(struct shm_client *shm, const wire_value *description) {
    struct shm_mapping mapping;
    struct fault ignored;
    if (!shm_mapping_init(&mapping, description, &ignored))
        return false;
    if (shm->held)
        shm->former = shm->current;
    else
        shm_mapping_finish(&shm->current);
    shm->held = NULL;
    shm->current = mapping;
    return true;
}

bool shm_client_accept(struct shm_client *shm, struct reply *reply) {
    const wire_value *description = wire_find(reply->body, "shm");
    if (!description)
        return true;
    int64_t id;
    struct fault ignored;
    bool is_mapped = shm->current.bytes &&
                     reply_int(description, "id", 0, INT64_MAX, &id, &ignored) &&
                     id == shm->current.id;
    if (!is_mapped && !change_mapping(shm, description)) {
        shm->refused = true;
        return false;
    }
    reply->mapping = &shm->current;
    return true;
}

void shm_client_hold(struct shm_client *shm, const void *pixels) {
    shm_mapping_finish(&shm->former);
    shm->held = pixels;
}
