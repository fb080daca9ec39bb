#include "daemon/rpc/call.h"

#include "base/array.h"
#include "daemon/rpc/token.h"
#include "engine/jobs/deferred_free.h"
#include "wire/msgpack_check.h"
#include "wire/unread_keys.h"

#include <stdlib.h>

enum {
    LARGE_MESSAGE_BYTES = 128 << 10, /* a longer request is unpacked off the frame thread */
    HUGE_MESSAGE_BYTES = 1 << 20,    /* and a longer one is freed off it too */

    /* A longer reply, apart from attached pixels, counts against the limits on replies. No reply
     * to a change is that long, so a change that was made is always reported. */
    LONG_REPLY_BYTES = 1 << 20,
    HUGE_REPLY_BYTES = 16 << 20, /* a longer reply is freed off the frame thread */

    /* What a spare call keeps of each of its buffers. The few in steady use keep more. */
    SPARE_BYTES = 512 << 10,
    BUSY_SPARE_BYTES = 8 << 20,
    BUSY_SPARES = 8,
    MAX_SPARES = 512,
};

static void call_destroy(struct call *call) {
    task_finish(&call->task);
    wire_parser_finish(&call->parser);
    wire_writer_finish(&call->reply);
    free(call->parts);
    free(call);
}

static struct call *take_call(struct service *service) {
    if (list_is_empty(&service->spare_calls))
        return calloc(1, sizeof(struct call));
    struct list *link = service->spare_calls.previous;
    list_remove(link);
    service->spare_call_count--;
    return container_of(link, struct call, link);
}

void call_free_spares(struct service *service) {
    list_for_each (link, &service->spare_calls)
        call_destroy(container_of(link, struct call, link));
    list_init(&service->spare_calls);
    service->spare_call_count = 0;
}

static void finish_reply(void *reply) {
    wire_writer_finish(reply);
}

static void recycle(struct blob *sending) {
    struct call *call = container_of(sending, struct call, sending);
    struct service *service = call->service;
    task_reset(&call->task,
               service->spare_call_count < BUSY_SPARES ? BUSY_SPARE_BYTES : SPARE_BYTES);
    remote_client_unref(call->client);
    service->engine.bakes.buffers.used_bytes -= call->counted_bytes;
    call->counted_bytes = 0;
    if (call->reply.capacity > HUGE_REPLY_BYTES)
        deferred_finish(service->engine.runner.background, finish_reply, &call->reply,
                        sizeof call->reply);
    if (service->spare_call_count == MAX_SPARES) {
        call_destroy(call);
        return;
    }
    if (call->reply.capacity > SPARE_BYTES)
        wire_writer_finish(&call->reply);
    list_append(&service->spare_calls, &call->link);
    service->spare_call_count++;
}

static void drop_attachments(struct call *call) {
    for (size_t i = 0; i < call->part_count; i++)
        if (call->parts[i].blob != &call->sending)
            blob_unref(call->parts[i].blob);
    call->part_count = call->spliced_until = 0;
}

static void begin_reply(struct call *call, bool ok) {
    drop_attachments(call);
    wire_writer_reset(&call->reply);
    wire_open_map(&call->reply, NULL);
    wire_put_bool(&call->reply, "ok", ok);
    wire_put_int(&call->reply, "epoch", call->service->epoch);
}

/* Ends a part made of the writer's bytes. It gets its address last, since they may still move. */
static void cut_part(struct call *call) {
    call->parts[call->part_count++] =
        (struct net_part){NULL, call->reply.size - call->spliced_until, &call->sending};
    call->spliced_until = call->reply.size;
}

void call_attach(struct call *call, const char *key, struct blob *blob) {
    wire_put_bin_header(&call->reply, key, blob->size);
    if (!ARRAY_RESERVE(call->parts, call->part_capacity, call->part_count + 3)) {
        call->reply.failed = true;
        return;
    }
    cut_part(call);
    call->parts[call->part_count++] = (struct net_part){blob->bytes, blob->size, blob_ref(blob)};
}

static void send_reply(struct call *call) {
    struct service *service = call->service;
    wire_close(&call->reply);
    if (call->reply.failed) {
        service->options.reply(call->origin, NULL, 0);
        return;
    }
    cut_part(call);
    const uint8_t *written = call->reply.bytes;
    for (size_t i = 0; i < call->part_count; i++) {
        struct net_part *part = &call->parts[i];
        if (part->blob == &call->sending) {
            part->bytes = written;
            written += part->size;
        }
        service->counters.bytes_sent += part->size;
    }
    service->options.reply(call->origin, call->parts, call->part_count);
}

static void free_zone(void *zone) {
    wire_parser_finish(&(struct wire_parser){.zone = zone});
}

static void drop_request(struct call *call) {
    if (call->body.size > HUGE_MESSAGE_BYTES && call->parser.zone) {
        deferred_free(call->service->engine.runner.background, free_zone, call->parser.zone);
        call->parser = (struct wire_parser){0};
    }
    wire_parser_clear(&call->parser);
}

/* Without memory for this list the reply is sent without it, so that a change which was made is
 * still reported. */
static void encode_ignored(struct call *call) {
    struct text keys[MAX_UNREAD_KEYS];
    size_t count = wire_unread_keys(call->request, keys);
    if (!count)
        return;
    struct wire_writer *reply = &call->reply, before = *reply;
    wire_open_array(reply, "ignored");
    for (size_t i = 0; i < count; i++)
        wire_put_text(reply, NULL, keys[i]);
    wire_close(reply);
    before.bytes = reply->bytes;
    before.capacity = reply->capacity;
    if (reply->failed)
        *reply = before;
}

static bool count_long_reply(struct call *call) {
    struct task *task = &call->task;
    struct bake_scheduler *bakes = &call->service->engine.bakes;
    size_t size = call->reply.size;
    if (size <= LONG_REPLY_BYTES)
        return true;
    /* Images that are written into the reply have been reserved already. */
    size_t unreserved = size > task->reserved_bytes ? size - task->reserved_bytes : 0;
    if (!reserve_pixels(task, bakes, unreserved) ||
        !count_required_bytes(bakes, size, &task->fault))
        return false;
    call->counted_bytes = size;
    return true;
}

static void end(struct task *task) {
    struct call *call = call_of(task);
    struct request_counters *counters = &call->service->counters;
    bool ok = !task->failed && (!call->reply.failed || fail_no_memory(&task->fault)) &&
              count_long_reply(call);
    if (ok) {
        encode_ignored(call);
    } else {
        counters->errors[task->fault.status] += !task->group->is_cancelled;
        begin_reply(call, false);
        wire_put_string(&call->reply, "error", isobake_status_name(task->fault.status));
        wire_put_string(&call->reply, "message", task->fault.message);
    }
    if (call->uses_shm)
        shm_hand_over(call->client->shm, call, ok);
    send_reply(call);
    histogram_add(&counters->request_time, uv_hrtime() - call->arrived_ns);

    drop_attachments(call);
    drop_request(call);
    blob_unref(&call->sending);
}

static bool check_version(const wire_value *request, struct fault *fault) {
    int64_t version;
    return wire_optional_int(request, "v", PROTOCOL_VERSION, PROTOCOL_VERSION, &version, fault) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "v must be %d, the protocol version spoken here",
                PROTOCOL_VERSION);
}

static bool dispatch(struct task *task, void *state) {
    struct call *call = state;
    struct fault *fault = &task->fault;
    struct text name;
    if (!remote_client_admit(call->client, fault) || !check_version(call->request, fault) ||
        !wire_as_text(wire_find(call->request, "op"), "op", &name, fault))
        return false;

    const struct operation *operation = call->service->operations;
    while (operation->name && !text_is(name, operation->name))
        operation++;
    if (!operation->name)
        return FAIL(fault, ISOBAKE_UNKNOWN_OP, "there is no op '%.*s'", TEXT_ARG(name));
    if (operation->effect == OP_CHANGES && call->service->options.read_only)
        return FAIL(fault, ISOBAKE_READ_ONLY, "%s is refused: the daemon is read-only",
                    operation->name);
    return operation->run(call);
}

/* The token is checked before unpacking, which can take 24 times the request's size. */
static bool check_token(const struct call *call, struct fault *fault) {
    const char *token = call->service->options.token;
    const uint8_t *bytes = (const uint8_t *)call->body.bytes;
    return !call->client->peer.needs_token ||
           (token && token_matches(token, wire_peek_text(bytes, call->body.size, "token"))) ||
           FAIL(fault, ISOBAKE_UNAUTHORIZED, "token is missing or wrong");
}

static bool unpack(struct task *task, void *state) {
    struct call *call = state;
    if (!check_token(call, &task->fault))
        return false;
    call->request = wire_parse(&call->parser, call->body.bytes, call->body.size, &task->fault);
    if (!call->request)
        return false;
    wire_watch_keys(call->request);
    wire_accept(call->request, "token");
    return true;
}

static bool receive(struct task *task, void *state) {
    struct call *call = state;
    if (!call->client->peer.needs_token && !remote_client_admit(call->client, &task->fault))
        return false;
    bool is_large = call->body.size > LARGE_MESSAGE_BYTES;
    return task_add(task, is_large ? ON_BACKGROUND : ON_FRAME_THREAD, unpack, call) &&
           task_add(task, ON_FRAME_THREAD, dispatch, call);
}

static struct call *begin(struct remote_client *client, struct net_request *origin,
                          struct text body) {
    struct service *service = client->service;
    struct call *call = take_call(service);
    service->counters.requests++;
    if (call) {
        call->service = service;
        begin_reply(call, true);
    }
    /* With this memory reserved a short reply cannot fail, so a change that was made is always
     * reported. */
    if (!call || call->reply.failed || !ARRAY_RESERVE(call->parts, call->part_capacity, 1)) {
        if (call)
            call_destroy(call);
        service->options.reply(origin, NULL, 0);
        return NULL;
    }
    client->references++;
    call->client = client;
    call->origin = origin;
    call->body = body;
    call->arrived_ns = uv_hrtime();
    call->uses_shm = false;
    call->shm_copied_bytes = 0;
    call->sending = (struct blob){.references = 1, .release = recycle};
    return call;
}

void call_start(struct remote_client *client, struct net_request *origin, const void *body,
                size_t size) {
    struct call *call = begin(client, origin, (struct text){body, size});
    if (call)
        task_start(&call->task, &client->session.tasks, receive, call, end);
}

static bool fail_as_told(struct task *task, void *state) {
    (void)task, (void)state;
    return false;
}

void call_refuse(struct remote_client *client, struct net_request *origin,
                 const struct fault *fault) {
    struct call *call = begin(client, origin, (struct text){0});
    if (!call)
        return;
    call->task.fault = *fault;
    task_start(&call->task, &client->session.tasks, fail_as_told, NULL, end);
}
