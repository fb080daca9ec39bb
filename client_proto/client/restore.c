#include "client/restore.h"

#include "client/reply.h"

#include <stdlib.h>

enum { DEFAULT_BUDGET = 256 << 20 };

struct queued_change {
    struct list in_restore;
    struct wire_writer writer;
    struct transaction transaction;
};

struct restore {
    struct change_log *log;
    bool has_gap; /* the log was emptied, and takes nothing until the next restart */
    struct list queue;
    struct wire_parser parser;
    const struct warnings *warnings;
};

struct restore *restore_create(size_t budget, const struct warnings *warnings) {
    struct restore *restore = calloc(1, sizeof *restore);
    if (!restore)
        return NULL;
    list_init(&restore->queue);
    restore->warnings = warnings;
    restore->log = change_log_create(budget ? budget : DEFAULT_BUDGET);
    if (restore->log)
        return restore;
    free(restore);
    return NULL;
}

static struct queued_change *change_of(struct list *link) {
    return container_of(link, struct queued_change, in_restore);
}

static void dequeue(struct queued_change *change, struct client_socket *socket) {
    client_socket_withdraw(socket, &change->transaction);
    list_remove(&change->in_restore);
    nng_msg_free(change->transaction.reply);
    wire_writer_finish(&change->writer);
    free(change);
}

/* Backwards, since withdrawing a request sends the one that is queued behind it. */
static void dequeue_all(struct restore *restore, struct client_socket *socket) {
    for (struct list *link = restore->queue.previous, *before; link != &restore->queue;
         link = before) {
        before = link->previous;
        dequeue(change_of(link), socket);
    }
    list_init(&restore->queue);
}

void restore_destroy(struct restore *restore, struct client_socket *socket) {
    if (!restore)
        return;
    dequeue_all(restore, socket);
    change_log_destroy(restore->log);
    wire_parser_finish(&restore->parser);
    free(restore);
}

void restore_log(struct restore *restore, isobake_bytes request) {
    struct fault fault;
    if (restore->has_gap)
        return;
    const wire_value *body = wire_parse(&restore->parser, request.data, request.size, &fault);
    if (!body || !change_log_add(restore->log, body, &fault)) {
        change_log_clear(restore->log);
        restore->has_gap = true;
        warnings_add(restore->warnings,
                     "after a restart, the game must send its maps again itself: %s",
                     fault.message);
    }
    wire_parser_clear(&restore->parser);
}

static bool enqueue_next(struct restore *restore, struct client_socket *socket, const char *token,
                         struct change_cursor *cursor) {
    struct queued_change *change = calloc(1, sizeof *change);
    if (!change)
        return false;
    struct wire_writer *out = &change->writer;
    wire_open_map(out, NULL);
    change_log_write_next(restore->log, cursor, out);
    if (token)
        wire_put_string(out, "token", token);
    wire_close(out);
    if (out->failed) {
        wire_writer_finish(out);
        free(change);
        return false;
    }
    change->transaction =
        (struct transaction){.channel = CHANNEL_CALLS, .bytes = out->bytes, .size = out->size};
    list_append(&restore->queue, &change->in_restore);
    client_socket_start(socket, &change->transaction);
    return true;
}

bool restore_start(struct restore *restore, struct client_socket *socket, const char *token) {
    bool is_whole = !restore->has_gap;
    restore->has_gap = false;
    dequeue_all(restore, socket);
    struct change_cursor cursor = change_log_first(restore->log);
    while (is_whole && cursor.record)
        is_whole = enqueue_next(restore, socket, token, &cursor);
    return is_whole;
}

bool restore_is_running(const struct restore *restore) {
    return restore && !list_is_empty(&restore->queue);
}

/* A failure from a later daemon does not count, since that one will get a restore of its own. */
static bool check_reply(struct restore *restore, const struct transaction *transaction,
                        int64_t epoch, struct fault *fault) {
    if (transaction->error)
        return FAIL(fault, ISOBAKE_IO_ERROR, "%s", nng_strerror(transaction->error));
    struct reply reply;
    isobake_bytes bytes = {nng_msg_body(transaction->reply), nng_msg_len(transaction->reply)};
    return reply_open(&reply, &restore->parser, bytes, fault) &&
           (reply.epoch != epoch || reply_succeeded(&reply, fault));
}

bool restore_collect(struct restore *restore, struct client_socket *socket, int64_t epoch,
                     int64_t deadline) {
    bool all_accepted = true;
    list_for_each (link, &restore->queue) {
        struct queued_change *change = change_of(link);
        struct fault fault;
        if (!client_socket_await(socket, &change->transaction, deadline))
            break;
        if (!check_reply(restore, &change->transaction, epoch, &fault)) {
            warnings_add(restore->warnings, "cannot restore a change: %s", fault.message);
            all_accepted = false;
        }
        dequeue(change, socket);
    }
    return all_accepted;
}
