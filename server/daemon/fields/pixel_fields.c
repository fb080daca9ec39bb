#include "daemon/fields/pixel_fields.h"

#include "base/hash.h"

enum {
    MAX_COPY_BYTES = 64 << 20,      /* beyond this a reply's pixels go by the socket */
    COPY_BYTES_AT_ONCE = 256 << 10, /* a larger copy is worth the trip to a worker */
};

bool decode_encoding(const wire_value *request, struct encoding *encoding, struct fault *fault) {
    const wire_value *format = wire_find(request, "format");
    struct text name;
    int64_t quality = 0;
    *encoding = (struct encoding){FORMAT_RGBA, 0};
    wire_accept(request, "quality");
    if (!format)
        return true;
    if (!wire_as_text(format, "format", &name, fault))
        return false;
    if (!pixel_format_from_name(name, &encoding->format))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "format is '%.*s', not rgba, lz4, png or jpeg",
                    TEXT_ARG(name));
    if (encoding->format == FORMAT_JPEG &&
        !wire_optional_int(request, "quality", 1, 100, &quality, fault))
        return false;
    encoding->quality = (int)quality;
    return true;
}

/* Null on failure. */
static size_t *decode_hold(struct task *task, const wire_value *shm, size_t *count) {
    const wire_value *field = wire_find(shm, "hold");
    struct wire_list hold = {0};
    if (!wire_expect_map(shm, "shm", &task->fault) ||
        (field && !wire_as_list(field, "shm.hold", &hold, &task->fault)))
        return NULL;
    if (hold.count > STAMP_SET_MAX) {
        fault_set(&task->fault, ISOBAKE_TOO_LARGE, "shm.hold has more than %d offsets",
                  STAMP_SET_MAX);
        return NULL;
    }

    size_t *offsets = task_new_array(task, hold.count, sizeof *offsets);
    for (size_t i = 0; offsets && i < hold.count; i++) {
        int64_t offset;
        if (!wire_as_int(&hold.items[i], "each offset in shm.hold", 0, MAX_SAFE_INTEGER, &offset,
                         &task->fault))
            return NULL;
        offsets[i] = (size_t)offset;
    }
    *count = hold.count;
    return offsets;
}

static struct shm *create_shm(struct service *service) {
    uint64_t unique = hash_with((uint64_t)service->epoch, service->counters.requests) + uv_hrtime();
    const struct engine_options *limits = &service->engine.options;
    service->shm.limit = limits->max_reply_bytes;
    service->shm.blob_limit =
        (size_t)min64((int64_t)limits->cache_bytes, (int64_t)limits->max_reply_bytes / 2);
    return shm_create((int64_t)(unique % MAX_SAFE_INTEGER) + 1, &service->shm);
}

bool decode_shm(struct call *call) {
    struct remote_client *client = call->client;
    const wire_value *field = wire_find(call->request, "shm");
    size_t count;
    client->session.lender = NULL;
    if (!field)
        return true;
    const size_t *offsets = decode_hold(&call->task, field, &count);
    if (!offsets)
        return false;
    if (!client->shm && client->peer.same_machine)
        client->shm = create_shm(call->service);
    if (client->shm)
        shm_keep_only(client->shm, offsets, count);
    call->uses_shm = client->shm != NULL;
    return true;
}

bool decode_chunk_shm(struct call *call, enum pixel_format format) {
    if (!decode_shm(call))
        return false;
    if (call->uses_shm && format == FORMAT_RGBA)
        call->client->session.lender = &call->client->shm->lender;
    return true;
}

uint8_t *lease_shm(struct task *task, size_t size) {
    struct call *call = call_of(task);
    return call->uses_shm ? shm_lease(call->client->shm, call, size) : NULL;
}

void encode_format(struct call *call, enum pixel_format format) {
    const struct shm *shm = call->client->shm;
    wire_put_string(&call->reply, "format", pixel_format_name(format));
    if (!call->uses_shm)
        return;
    wire_open_map(&call->reply, "shm");
    wire_put_string(&call->reply, "path", shm->memory.path);
    wire_put_int(&call->reply, "size", SHM_BYTES);
    wire_put_int(&call->reply, "id", shm->id);
    wire_close(&call->reply);
}

void encode_leased_pixels(struct call *call, const uint8_t *bytes, size_t size) {
    wire_put_int(&call->reply, "shm_offset", bytes - call->client->shm->memory.bytes);
    wire_put_int(&call->reply, "shm_size", (int64_t)size);
}

struct pixel_copy {
    uint8_t *to;
    struct blob *from;
};

static bool run_copy(struct task *task, void *state) {
    const struct pixel_copy *copy = state;
    (void)task;
    memcpy(copy->to, copy->from->bytes, copy->from->size);
    return true;
}

static void finish_copy(struct task *task, void *state) {
    (void)task;
    blob_unref(((struct pixel_copy *)state)->from);
}

/* A large copy is left to a worker, in a later step of the same task. */
static void copy_pixels(struct task *task, uint8_t *to, struct blob *from) {
    struct pixel_copy *copy =
        from->size > COPY_BYTES_AT_ONCE ? task_new_state(task, sizeof *copy, finish_copy) : NULL;
    if (copy)
        *copy = (struct pixel_copy){to, blob_ref(from)};
    if (!copy || !task_add(task, ON_WORKER, run_copy, copy))
        memcpy(to, from->bytes, from->size);
}

void encode_pixels(struct call *call, struct blob *pixels) {
    if (call->uses_shm && shm_lease_blob(call->client->shm, call, pixels)) {
        encode_leased_pixels(call, pixels->bytes, pixels->size);
        return;
    }
    bool may_copy = call->shm_copied_bytes + pixels->size <= MAX_COPY_BYTES;
    uint8_t *copy = may_copy ? lease_shm(&call->task, pixels->size) : NULL;
    if (!copy) {
        call_attach(call, "pixels", pixels);
        return;
    }
    copy_pixels(&call->task, copy, pixels);
    call->shm_copied_bytes += pixels->size;
    encode_leased_pixels(call, copy, pixels->size);
}
