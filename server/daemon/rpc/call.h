/* One request, from its arrival until its reply has been sent.
 *
 * An operation is a chain of steps. A step returns false, with the call's fault set, to fail the
 * request. It returns true to send the reply that it wrote, unless it has first handed the call on
 * to a later step. Calls and their buffers are recycled, so a steady stream allocates nothing. */
#pragma once

#include "daemon/rpc/client.h"
#include "engine/frame/view_chunks.h"
#include "wire/reader.h"
#include "wire/writer.h"

typedef bool call_step(struct call *call);

struct call {
    struct service *service;
    struct client *client;
    const wire_value *request;
    struct wire_writer reply; /* an open map that already has `ok` and `epoch` */
    struct fault fault;
    struct gather gather;  /* for operations that need chunks */
    struct worker *worker; /* while a step runs on one */
    void *state;           /* from call_make_state() */

    /* The rest is private to the call's own code. */
    struct net_request *origin;
    struct text body;
    struct wire_parser parser;
    uint64_t arrived_ns;
    bool suspended, worked;
    call_step *work, *then;
    struct job job;
    struct list link, chore_link;
    void (*finish_state)(struct call *call);
    size_t reserved_bytes;
    struct blob sending; /* stands for `reply`: its release is the end of the call */
    struct net_part *parts;
    size_t part_count, part_capacity, spliced_until;
};

void call_start(struct client *client, struct net_request *origin, const void *body, size_t size);
void call_refuse(struct client *client, struct net_request *origin, const struct fault *fault);
void call_free_spares(struct service *service);

/* Runs a step of a call that was handed on, and replies if that was its last. */
void call_resume(struct call *call, call_step *step);

/* Zeroed memory for the steps to share, as `state`. `finish` may be null, and is called however the
 * call ends. Null without memory. */
void *call_make_state(struct call *call, size_t size, void (*finish)(struct call *call));
void call_drop_state(struct call *call);

/* Each hands the call on: `work` runs on another thread, where it may use the request, the state,
 * the reply and the fault, and nothing of the service's. If it succeeds, `then` (which may be null)
 * runs on the frame thread. A chore may take long, and each client has one at a time. A job shares
 * the bakers' threads, so it must be as short as a few bakes. */
bool call_chore(struct call *call, call_step *work, call_step *then);
bool call_job(struct call *call, call_step *work, call_step *then);

/* Joins the line of its client's chores, and says whether it is first. A call that will make other
 * clients wait for its chore must be, or they would wait for all of that client's chores. */
bool call_take_turn(struct call *call);

/* Hands the call on until it is first, and then runs `step`. */
bool call_await_turn(struct call *call, call_step *step);

/* Hands the call on to a later turn of the loop, in each of which one such call goes on. */
bool call_yield(struct call *call, call_step *step);
void call_resume_yielded(uv_idle_t *idle);

/* Fails once its client has left. Any thread may ask. */
bool call_is_wanted(struct call *call);

/* Hands the call on until call_unpark_all(), and then runs `step`. */
bool call_park(struct call *call, call_step *step);
void call_unpark_all(struct service *service);

enum { CALL_MAX_UNREAD_BYTES = 256 << 20 };

/* Asks leave to put this many bytes of pixels into the reply. Fails with `busy` or `too_large`. */
bool call_reserve(struct call *call, size_t bytes);

/* Puts a bin into the reply without copying it. */
void call_attach(struct call *call, const char *key, struct blob *blob);

/* The name in the request's `map`, and the map of that name. */
bool call_map_name(struct call *call, struct text *name);
struct map_entry *call_map(struct call *call);

/* Fails with `conflict` if the request has an `if_revision` that is not the map's. One that does
 * not exist, given as null, has revision 0. */
bool call_check_revision(struct call *call, const struct map_entry *entry);
