#include "daemon/rpc/call.h"

#include "base/array.h"
#include "daemon/ops/operations.h"
#include "daemon/rpc/token.h"
#include "engine/jobs/deferred_free.h"
#include "wire/msgpack_check.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LARGE_MESSAGE_BYTES = 128 << 10, /* is unpacked off the frame thread, and its memory not kept */
    HUGE_MESSAGE_BYTES = 1 << 20,    /* is freed off it too */
    MAX_SPARE_CALLS = 512,
};

static void call_destroy(struct call *call) {
    gather_finish(&call->gather);
    wire_parser_finish(&call->parser);
    wire_writer_finish(&call->reply);
    free(call->parts);
    free(call);
}

void call_free_spares(struct service *service) {
    list_for_each (link, &service->spare_calls)
        call_destroy(container_of(link, struct call, link));
}

static void recycle(struct blob *sending) {
    struct call *call = container_of(sending, struct call, sending);
    struct service *service = call->service;
    call->client->reply_bytes -= call->reserved_bytes;
    client_unref(call->client);
    if (service->spare_call_count == MAX_SPARE_CALLS) {
        call_destroy(call);
        return;
    }
    if (call->reply.capacity > 4 * (size_t)LARGE_MESSAGE_BYTES)
        wire_writer_finish(&call->reply);
    list_append(&service->spare_calls, &call->link);
    service->spare_call_count++;
}

static struct call *take_call(struct service *service) {
    if (list_is_empty(&service->spare_calls))
        return calloc(1, sizeof(struct call));
    struct list *link = service->spare_calls.previous;
    list_remove(link);
    service->spare_call_count--;
    return container_of(link, struct call, link);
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

/* Ends a part made of the writer's bytes. They may yet move, so it has no address until it is sent.
 */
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

bool call_is_wanted(struct call *call) {
    return !call->client->gone || FAIL(&call->fault, ISOBAKE_IO_ERROR, "the client has left");
}

static void do_work(struct job *job, struct worker *worker) {
    struct call *call = container_of(job, struct call, job);
    call->worker = worker;
    call->worked = call_is_wanted(call) && call->work(call);
}

/* A client that has left may be back, and have sent this again and then more. So its change must
 * not be made late. */
static bool carry_on(struct call *call) {
    return call_is_wanted(call) && (!call->then || call->then(call));
}

static bool after_work(struct call *call) {
    return call->worked && carry_on(call);
}

static void work_done(struct job *job) {
    call_resume(container_of(job, struct call, job), after_work);
}

static bool submit(struct call *call, struct thread_pool *pool) {
    call->job = (struct job){.run = do_work, .done = work_done};
    call->suspended = thread_pool_submit(pool, &call->job, PRIORITY_NOW, 0);
    return call->suspended || FAIL(&call->fault, ISOBAKE_BUSY, "the queue of work is full");
}

static bool use_turn(struct call *call) {
    return call->work ? submit(call, call->service->chores) : carry_on(call);
}

/* A call keeps its client's turn from its first chore until it ends. */
static void pass_turn(struct call *call) {
    struct list *chores = &call->client->chores;
    bool had_turn = chores->next == &call->chore_link;
    list_remove(&call->chore_link);
    if (had_turn && !list_is_empty(chores))
        call_resume(container_of(chores->next, struct call, chore_link), use_turn);
}

void call_drop_state(struct call *call) {
    if (call->state && call->finish_state)
        call->finish_state(call);
    free(call->state);
    call->state = NULL;
}

static void drop_request(struct call *call) {
    if (call->body.size > HUGE_MESSAGE_BYTES) {
        remains_dispose(call->service, (struct remains){.parser = call->parser});
        call->parser = (struct wire_parser){0};
    }
    wire_parser_clear(&call->parser);
    call->body = (struct text){0};
}

static void end(struct call *call, bool ok) {
    struct counters *counters = &call->service->counters;
    if (ok && call->reply.failed)
        ok = fail_no_memory(&call->fault);
    if (!ok) {
        counters->errors[call->fault.status] += !call->client->gone;
        begin_reply(call, false);
        wire_put_string(&call->reply, "error", isobake_status_name(call->fault.status));
        wire_put_string(&call->reply, "message", call->fault.message);
    }
    call_drop_state(call); /* first, since it may read the request, which the reply frees */
    send_reply(call);
    histogram_add(&counters->request_time, uv_hrtime() - call->arrived_ns);
    drop_attachments(call);
    gather_release(call, ok);
    drop_request(call);
    pass_turn(call);
    blob_unref(&call->sending);
}

void call_resume(struct call *call, call_step *step) {
    call->suspended = false;
    bool ok = step(call);
    if (!call->suspended)
        end(call, ok);
}

/* Before unpacking, which can take 24 times the request's size. */
static bool check_token(struct call *call) {
    const char *token = call->service->options.token;
    const uint8_t *bytes = (const uint8_t *)call->body.bytes;
    return !call->client->peer.needs_token ||
           (token && token_matches(token, wire_peek_text(bytes, call->body.size, "token"))) ||
           FAIL(&call->fault, ISOBAKE_UNAUTHORIZED, "token is missing or wrong");
}

static bool unpack(struct call *call) {
    if (!check_token(call))
        return false;
    call->request = wire_parse(&call->parser, call->body.bytes, call->body.size, &call->fault);
    return call->request != NULL;
}

static bool dispatch(struct call *call) {
    return client_admit(call->client, &call->fault) && operation_dispatch(call);
}

static bool receive(struct call *call) {
    if (!call->client->peer.needs_token && !client_admit(call->client, &call->fault))
        return false;
    if (call->body.size > LARGE_MESSAGE_BYTES)
        return call_chore(call, unpack, dispatch);
    return unpack(call) && dispatch(call);
}

static struct call *begin(struct client *client, struct net_request *origin) {
    struct service *service = client->service;
    struct call *call = take_call(service);
    service->counters.requests++;
    if (call) {
        call->service = service;
        begin_reply(call, true);
    }
    /* With this much a short reply cannot fail, so a change that was made is always reported. */
    if (!call || call->reply.failed || !ARRAY_RESERVE(call->parts, call->part_capacity, 1)) {
        if (call)
            call_destroy(call);
        service->options.reply(origin, NULL, 0);
        return NULL;
    }
    client->references++;
    call->client = client;
    call->origin = origin;
    call->arrived_ns = uv_hrtime();
    call->reserved_bytes = call->gather.surveyed = 0;
    call->sending = (struct blob){.references = 1, .release = recycle};
    list_init(&call->link);
    list_init(&call->chore_link);
    return call;
}

void call_start(struct client *client, struct net_request *origin, const void *body, size_t size) {
    struct call *call = begin(client, origin);
    if (!call)
        return;
    call->body = (struct text){body, size};
    call_resume(call, receive);
}

void call_refuse(struct client *client, struct net_request *origin, const struct fault *fault) {
    struct call *call = begin(client, origin);
    if (!call)
        return;
    call->fault = *fault;
    end(call, false);
}

void *call_make_state(struct call *call, size_t size, void (*finish)(struct call *call)) {
    call->state = calloc(1, size);
    call->finish_state = finish;
    if (!call->state)
        fail_no_memory(&call->fault);
    return call->state;
}

bool call_take_turn(struct call *call) {
    struct list *chores = &call->client->chores;
    if (list_is_empty(&call->chore_link))
        list_append(chores, &call->chore_link);
    return chores->next == &call->chore_link;
}

bool call_chore(struct call *call, call_step *work, call_step *then) {
    call->work = work;
    call->then = then;
    call->suspended = !call_take_turn(call);
    return call->suspended || use_turn(call);
}

bool call_await_turn(struct call *call, call_step *step) {
    return call_chore(call, NULL, step);
}

bool call_job(struct call *call, call_step *work, call_step *then) {
    call->work = work;
    call->then = then;
    return submit(call, call->service->bakes.pool);
}

bool call_park(struct call *call, call_step *step) {
    /* The edit that it waits for may be the same client's, and next in line. */
    pass_turn(call);
    call->then = step;
    call->suspended = true;
    list_append(&call->service->parked_calls, &call->link);
    return true;
}

void call_unpark_all(struct service *service) {
    struct list parked;
    list_init(&parked);
    list_take_all(&parked, &service->parked_calls);
    list_for_each (link, &parked) {
        struct call *call = container_of(link, struct call, link);
        list_remove(link);
        call_resume(call, carry_on);
    }
}

void call_resume_yielded(uv_idle_t *idle) {
    struct list *calls = &container_of(idle, struct service, idle)->yielded_calls;
    struct call *call = container_of(calls->next, struct call, link);
    list_remove(&call->link);
    if (list_is_empty(calls))
        uv_idle_stop(idle);
    call_resume(call, carry_on);
}

bool call_yield(struct call *call, call_step *step) {
    call->then = step;
    call->suspended = true;
    list_append(&call->service->yielded_calls, &call->link);
    uv_idle_start(&call->service->idle, call_resume_yielded);
    return true;
}

bool call_reserve(struct call *call, size_t bytes) {
    struct client *client = call->client;
    size_t total = call->reserved_bytes + bytes, limit = call->service->bakes.buffers.limit;
    bool has_others = client->reply_bytes > call->reserved_bytes;
    if (total > limit)
        return FAIL(&call->fault, ISOBAKE_TOO_LARGE,
                    "the viewport needs %zu MiB of pixels, and the limit is %zu MiB", total >> 20,
                    limit >> 20);
    if (bytes && has_others && client->reply_bytes + bytes > CALL_MAX_UNREAD_BYTES)
        return FAIL(&call->fault, ISOBAKE_BUSY,
                    "this client's unread replies would pass their limit of %d MiB",
                    CALL_MAX_UNREAD_BYTES >> 20);
    client->reply_bytes += bytes;
    call->reserved_bytes = total;
    return true;
}

bool call_map_name(struct call *call, struct text *name) {
    return wire_as_text(wire_find(call->request, "map"), "map", name, &call->fault);
}

struct map_entry *call_map(struct call *call) {
    struct text name;
    if (!call_map_name(call, &name))
        return NULL;
    struct map_entry *entry = map_registry_find(&call->service->maps, name);
    if (!entry)
        fault_set(&call->fault, ISOBAKE_UNKNOWN_MAP, "there is no map '%.*s'", TEXT_ARG(name));
    return entry;
}

bool call_check_revision(struct call *call, const struct map_entry *entry) {
    int64_t current = entry ? entry->revision : 0, expected = current;
    if (!wire_optional_int(call->request, "if_revision", 0, MAX_SAFE_INTEGER, &expected,
                           &call->fault))
        return false;
    return expected == current ||
           FAIL(&call->fault, ISOBAKE_CONFLICT,
                "if_revision is %" PRId64 ", but the map's revision is %" PRId64, expected,
                current);
}
