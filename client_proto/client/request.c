#include "client/request.h"

#include "base/clock.h"
#include "client/change_rules.h"
#include "client/sidecar.h"
#include "wire/msgpack_check.h"

#include <stdlib.h>

enum {
    MAX_REQUESTS = 1024,
    MAX_SPARE_BYTES = 256 << 10,
    ROUTING_BYTES = 64 /* the most that nng and its devices put before a request */
};

struct request {
    struct list in_client;
    uint64_t ticket; /* 0 once it is forgotten */
    struct request_options options;
    int64_t deadline;
    struct wire_writer writer;
    size_t shm_start; /* where its last member, `shm`, begins, or 0 without one */
    struct transaction transaction;
    int64_t epoch; /* the client's, when the request was made */
    bool held;     /* it is sent when the restore has ended */
    bool logged;   /* the restore has seen its reply */
};

static struct request *request_of(struct list *link) {
    return container_of(link, struct request, in_client);
}

static struct request *find(isobake_client *client, isobake_ticket ticket) {
    list_for_each (link, &client->requests)
        if (ticket.id && request_of(link)->ticket == ticket.id)
            return request_of(link);
    return NULL;
}

static void recycle(isobake_client *client, struct request *request) {
    client_socket_withdraw(client->socket, &request->transaction);
    nng_msg_free(request->transaction.reply);
    if (request->shm_start)
        client->shm.awaited = false;
    if (request->options.channel == CHANNEL_FRAMES)
        client->frame_ticket.id = 0;
    if (request->writer.capacity > MAX_SPARE_BYTES)
        wire_writer_finish(&request->writer);
    list_remove(&request->in_client);
    list_append(&client->spare_requests, &request->in_client);
    client->request_count--;
}

static void send_over(isobake_client *client, struct request *request, int connection) {
    request->transaction = (struct transaction){.channel = request->options.channel,
                                                .bytes = request->writer.bytes,
                                                .size = request->writer.size,
                                                .connection = connection};
    request->logged = false;
    list_init(&request->transaction.in_channel);
    /* A restore uses the channel of calls, so those queue up behind it by themselves. */
    request->held =
        request->options.channel != CHANNEL_CALLS && restore_is_running(client->restore);
    if (!request->held)
        client_socket_start(client->socket, &request->transaction);
}

/* Calls stop after the first reply over a new connection, until its epoch has been looked at. A new
 * daemon would otherwise make them all before the restore, and then again on top of themselves. */
static void send_request(isobake_client *client, struct request *request) {
    send_over(client, request, request->options.channel == CHANNEL_CALLS ? client->connection : 0);
}

static isobake_bytes bytes_of(const struct request *request) {
    return (isobake_bytes){request->writer.bytes, request->writer.size};
}

static bool has_ended(isobake_client *client, struct request *request) {
    return client_socket_await(client->socket, &request->transaction, 0);
}

/* The new daemon may have answered some requests before it had the game's maps. So all that the old
 * one did not answer are sent again, behind the changes that it accepted. */
static void start_restore(isobake_client *client, int64_t old_daemon_seen_at) {
    /* Backwards, since withdrawing a request sends the one that is queued behind it. */
    for (struct list *link = client->requests.previous; link != &client->requests;
         link = link->previous)
        client_socket_withdraw(client->socket, &request_of(link)->transaction);
    if (!restore_start(client->restore, client->socket, client->token))
        client->restarted = true;
    list_for_each (link, &client->requests) {
        struct request *request = request_of(link);
        if (has_ended(client, request) && request->transaction.ended_at <= old_daemon_seen_at)
            continue;
        nng_msg_free(request->transaction.reply);
        request->deadline = clock_now() + client->timeout_ms * NS_PER_MS;
        send_request(client, request);
    }
}

/* Takes in the restore's replies until the deadline, and after the last sends what was held. */
static void continue_restore(isobake_client *client, int64_t deadline) {
    if (!restore_is_running(client->restore))
        return;
    if (!restore_collect(client->restore, client->socket, client->epoch, deadline))
        client->restarted = true;
    list_for_each (link, &client->requests)
        if (request_of(link)->held)
            send_request(client, request_of(link));
}

static void send_without_shm(isobake_client *client, struct request *request) {
    struct wire_writer *writer = &request->writer;
    nng_msg_free(request->transaction.reply);
    writer->size = request->shm_start;
    writer->depth = 1;
    writer->open[0].members--;
    wire_close(writer);
    request->shm_start = 0;
    client->shm.awaited = false;
    send_request(client, request);
}

/* False if it started a restore, which discards the reply that carried the epoch. Tickets end in
 * any order, and an old daemon's last reply must not pass for another restart. */
static bool note_epoch(isobake_client *client, int64_t epoch, int64_t arrival) {
    int64_t last_seen_at = client->epoch_seen_at;
    if (arrival < last_seen_at)
        return true;
    bool is_restart = last_seen_at && epoch != client->epoch;
    client->epoch = epoch;
    client->epoch_seen_at = arrival;
    if (last_seen_at && !is_restart)
        return true;
    client->restarted |= client->change_lost || (is_restart && !client->restore);
    client->change_lost = false;
    client->shm.refused = false;
    if (!is_restart || !client->restore)
        return true;
    start_restore(client, last_seen_at);
    return false;
}

static void log_reply(isobake_client *client, struct request *request) {
    nng_msg *message = request->transaction.reply;
    request->logged = true;
    if (!message)
        return;
    bool changes = is_change(&client->parser, bytes_of(request));
    bool is_new_connection =
        request->options.channel == CHANNEL_CALLS && connection_of(message) != client->connection;
    if (is_new_connection)
        client->connection = connection_of(message);
    struct reply reply;
    struct fault ignored;
    isobake_bytes bytes = {nng_msg_body(message), nng_msg_len(message)};
    if ((changes || is_new_connection) && reply_open(&reply, &client->parser, bytes, &ignored) &&
        note_epoch(client, reply.epoch, request->transaction.ended_at) && changes && reply.ok)
        restore_log(client->restore, bytes_of(request));
}

static bool was_stopped(isobake_client *client, struct request *request) {
    return has_ended(client, request) && request->transaction.error == NNG_EAGAIN;
}

/* Logs the changes that have been accepted, in the order of the calls and not that of the polls,
 * and sends on the calls that a new connection stopped. */
static void log_changes(isobake_client *client) {
    bool is_calling = false, is_resending = false;
    list_for_each (link, &client->requests) {
        struct request *request = request_of(link);
        bool is_call = request->options.channel == CHANNEL_CALLS;
        if (request->logged || (is_call && is_calling))
            continue;
        if (!has_ended(client, request)) {
            is_calling |= is_call; /* no later call may be seen to end before this one */
        } else if (was_stopped(client, request)) {
            /* The first is sent in any case, since the reply that stopped it may be gone. */
            send_over(client, request, is_resending ? client->connection : 0);
            is_resending = true;
        } else {
            log_reply(client, request);
            if (!request->logged)
                return; /* a restore has begun */
        }
    }
}

static bool open_reply(isobake_client *client, const struct transaction *transaction,
                       struct reply *reply, struct fault *fault) {
    if (transaction->error)
        return FAIL(fault, transaction->error == NNG_ENOMEM ? ISOBAKE_NO_MEMORY : ISOBAKE_IO_ERROR,
                    "cannot talk to %s: %s", client->url, nng_strerror(transaction->error));
    isobake_bytes bytes = {nng_msg_body(transaction->reply), nng_msg_len(transaction->reply)};
    client->traffic.last_arrival = transaction->ended_at;
    client->traffic.bytes_received += bytes.size;
    if (!reply_open(reply, &client->parser, bytes, fault))
        return false;
    reply->storage = transaction->reply;
    return true;
}

static bool deliver(isobake_client *client, const struct request_options *options,
                    struct reply *reply, struct fault *fault) {
    if (options->read && (reply->ok || options->reads_failures) &&
        !options->read(client, reply, options->result, fault))
        return options->may_not_fit && fault->status == ISOBAKE_TOO_LARGE ? false
                                                                          : reply_is_bad(fault);
    return reply_succeeded(reply, fault);
}

static bool changes_a_map(const struct request *request) {
    return request->options.channel == CHANNEL_CALLS &&
           is_change_operation(wire_peek_text(request->writer.bytes, request->writer.size, "op"));
}

static isobake_status handle_reply(isobake_client *client, struct request *request,
                                   struct fault *fault) {
    struct reply reply;
    if (client->restore) {
        log_changes(client);
        continue_restore(client, 0);
        if (!request->logged)
            return ISOBAKE_PENDING; /* it was sent again */
    }
    bool ok = open_reply(client, &request->transaction, &reply, fault);
    if (ok && !note_epoch(client, reply.epoch, request->transaction.ended_at))
        return ISOBAKE_PENDING;
    if (ok && request->shm_start && !shm_client_accept(&client->shm, &reply)) {
        send_without_shm(client, request);
        return ISOBAKE_PENDING;
    }
    if (ok) {
        client->updates.own_changes += reply.ok && changes_a_map(request);
        warn_of_ignored_keys(&client->warnings, reply.body);
        ok = deliver(client, &request->options, &reply, fault);
        request->transaction.reply = reply.storage;
    }
    recycle(client, request);
    return ok ? ISOBAKE_OK : fault->status;
}

static isobake_status expire(isobake_client *client, struct request *request, struct fault *fault) {
    if (is_change(&client->parser, bytes_of(request))) {
        bool daemon_is_new = client->epoch != request->epoch;
        client->restarted |= daemon_is_new;
        client->change_lost |= !daemon_is_new;
    }
    recycle(client, request);
    if (client_socket_is_connected(client->socket))
        fault_set(fault, ISOBAKE_TIMED_OUT, "the daemon at %s did not answer within %d ms",
                  client->url, client->timeout_ms);
    else if (!client->sidecar || !sidecar_explain(client->sidecar, ISOBAKE_TIMED_OUT, fault))
        fault_set(fault, ISOBAKE_TIMED_OUT, "no daemon listens at %s", client->url);
    client_socket_redial(client->socket);
    return ISOBAKE_TIMED_OUT;
}

static isobake_status collect_reply(isobake_client *client, struct request *request, bool wait,
                                    struct fault *fault) {
    for (;;) {
        int64_t deadline = wait ? request->deadline : 0;
        if (request->held)
            continue_restore(client, deadline);
        if (!client_socket_await(client->socket, &request->transaction, deadline))
            break;
        isobake_status status = handle_reply(client, request, fault);
        if (status != ISOBAKE_PENDING)
            return status;
    }
    if (!wait && clock_now() < request->deadline)
        return ISOBAKE_PENDING;
    return expire(client, request, fault);
}

void requests_tend(isobake_client *client) {
    struct fault ignored;
    if (client->restore)
        log_changes(client);
    continue_restore(client, 0);
    list_for_each (link, &client->requests)
        if (!request_of(link)->ticket)
            collect_reply(client, request_of(link), false, &ignored);
}

struct wire_writer *request_begin(isobake_client *client, const char *op) {
    requests_tend(client);
    struct wire_writer *out = &client->draft;
    wire_writer_reset(out);
    wire_open_map(out, NULL);
    if (op) {
        wire_put_string(out, "op", op);
        wire_put_int(out, "v", PROTOCOL_VERSION);
    }
    return out;
}

void request_put_string(struct wire_writer *out, const char *key, const char *value) {
    if (value)
        wire_put_string(out, key, value);
}

/* The daemon closes the connection on a request that is too large, and nng would send it again. */
static bool check_draft(const isobake_client *client, struct fault *fault) {
    if (client->draft.failed)
        return fail_no_memory(fault);
    if (client->draft.size > PROTOCOL_MAX_REQUEST_BYTES - ROUTING_BYTES)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the request takes %zu bytes, and the limit is %d",
                    client->draft.size, PROTOCOL_MAX_REQUEST_BYTES - ROUTING_BYTES);
    return client->request_count < MAX_REQUESTS ||
           FAIL(fault, ISOBAKE_BUSY, "%d requests are unfinished already", MAX_REQUESTS);
}

static struct request *take_spare(isobake_client *client, struct fault *fault) {
    if (list_is_empty(&client->spare_requests)) {
        struct request *request = calloc(1, sizeof *request);
        if (!request)
            fail_no_memory(fault);
        return request;
    }
    struct list *last = client->spare_requests.previous;
    list_remove(last);
    return request_of(last);
}

isobake_status request_submit(isobake_client *client, struct request_options options,
                              isobake_ticket *ticket) {
    struct wire_writer *out = &client->draft;
    request_put_string(out, "token", options.has_token ? NULL : client->token);
    size_t shm_start = out->size;
    bool shares = options.has_pixels && shm_client_offer(&client->shm, out);
    wire_close(out);

    struct fault *fault = &client->fault;
    struct request *request = check_draft(client, fault) ? take_spare(client, fault) : NULL;
    if (!request) {
        client->shm.awaited &= !shares;
        wire_writer_finish(out);
        return fault->status;
    }
    struct wire_writer unused = request->writer;
    *request = (struct request){
        .ticket = ++client->last_ticket,
        .options = options,
        .deadline = clock_now() + ((int64_t)client->timeout_ms + options.extra_ms) * NS_PER_MS,
        .writer = *out,
        .shm_start = shares ? shm_start : 0,
        .epoch = client->epoch};
    *out = unused;
    list_append(&client->requests, &request->in_client);
    client->request_count++;
    if (options.channel == CHANNEL_FRAMES)
        client->frame_ticket.id = request->ticket;
    send_request(client, request);
    if (!ticket)
        return collect_reply(client, request, true, fault);
    ticket->id = request->ticket;
    return ISOBAKE_PENDING;
}

static isobake_status attend_ticket(isobake_client *client, isobake_ticket ticket, bool wait) {
    struct request *request = find(client, ticket);
    if (request)
        return collect_reply(client, request, wait, &client->fault);
    fault_set(&client->fault, ISOBAKE_BAD_REQUEST, "the ticket has ended, or was never given out");
    return ISOBAKE_BAD_REQUEST;
}

isobake_status isobake_poll(isobake_client *client, isobake_ticket ticket) {
    return attend_ticket(client, ticket, false);
}

isobake_status isobake_wait(isobake_client *client, isobake_ticket ticket) {
    return attend_ticket(client, ticket, true);
}

void isobake_forget(isobake_client *client, isobake_ticket ticket) {
    struct request *request = find(client, ticket);
    if (request && request->options.channel == CHANNEL_FRAMES) {
        recycle(client, request);
    } else if (request) {
        request->ticket = 0;
        request->options.read = NULL;
    }
}

void request_cancel(isobake_client *client, isobake_ticket ticket) {
    struct request *request = find(client, ticket);
    if (request)
        recycle(client, request);
}

void request_keep_reply(struct reply *reply, nng_msg **kept) {
    nng_msg_free(*kept);
    *kept = reply->storage;
    reply->storage = NULL;
}

void requests_finish(isobake_client *client) {
    /* Backwards, since withdrawing a request sends the one that is queued behind it. */
    while (!list_is_empty(&client->requests))
        recycle(client, request_of(client->requests.previous));
    list_for_each (link, &client->spare_requests) {
        wire_writer_finish(&request_of(link)->writer);
        free(request_of(link));
    }
}
