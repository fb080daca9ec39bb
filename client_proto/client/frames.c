/* `frame`. */
#include "client/request.h"
#include "client/sprite_moves.h"
#include "client/update.h"
#include "client/view_fields.h"
#include "geometry/box.h"

#include <stdio.h>

enum {
    /* Long enough that a frame seldom comes with holes, short enough that a game hardly sees it. */
    UPDATE_WAIT_MS = 50,
    FRAME_WAIT_MS = 1000,
};

static bool read_frame(isobake_client *client, struct reply *reply, void *result,
                       struct fault *fault) {
    uint64_t round = client->builder.cache.round;
    bool ok = frame_builder_show(&client->builder, reply, fault);
    if (client->builder.cache.round != round) /* the reply was taken, at least in part */
        memcpy(client->fetched_map, client->fetching_map, sizeof client->fetched_map);
    if (!ok)
        return false;
    if (result)
        *(const isobake_frame **)result = &client->builder.shown.frame;
    return true;
}

/* One frame at a time, so that no picture named in `have` is evicted before the reply is read. */
static isobake_status ask_for_frame(isobake_client *client, const isobake_view *view,
                                    const isobake_frame **frame, isobake_ticket *ticket) {
    request_cancel(client, client->frame_ticket);
    snprintf(client->fetching_map, sizeof client->fetching_map, "%s", view->map ? view->map : "");
    struct wire_writer *out = request_begin(client, "frame");
    view_put(out, view);
    view_put_format(out, view);
    if (view->move_count)
        sprite_moves_put(out, view->moves, view->move_count);
    put_held_stamps(out, &client->builder.cache);
    if (view->wait_ms)
        wire_put_int(out, "wait_ms", max64(view->wait_ms, 0));
    if (view->wait_ms <= FRAME_WAIT_MS) /* a longer wait is for the exact picture */
        wire_put_string(out, "stand_ins", "at_deadline");
    if (view->blocks)
        wire_put_bool(out, "blocks", true);
    struct request_options options = {read_frame, frame, CHANNEL_FRAMES, .has_pixels = true};
    return request_submit(client, options, ticket);
}

/* Whether the frame has anything that the daemon's own frames lack. */
static bool must_compose(const isobake_client *client, const isobake_view *view) {
    return client->builder.cache.atlas.side || view->actor_count || view->light || view->fog ||
           view->tint_count || view->reveal_count || view->pickable;
}

isobake_status isobake_get_frame(isobake_client *client, const isobake_view *view,
                                 const isobake_frame **frame, isobake_ticket *ticket) {
    isobake_view known;
    if (!view_copy_with_defaults(&known, view, &client->fault))
        return client->fault.status;
    if (!must_compose(client, &known)) {
        update_interrupt(client);
        client->frame_is_update = false;
        return ask_for_frame(client, &known, frame, ticket);
    }
    if (ticket) {
        fault_set(&client->fault, ISOBAKE_BAD_REQUEST,
                  "a frame that the client composes takes no ticket: use isobake_update()");
        return ISOBAKE_BAD_REQUEST;
    }
    known.wait_ms = known.wait_ms ? known.wait_ms : FRAME_WAIT_MS;
    if (frame)
        *frame = &client->builder.shown.frame;
    return await_frame(client, &known);
}

static isobake_status ask_ahead(isobake_client *client, isobake_view view) {
    isobake_ticket ticket;
    view.width = widened_side(view.width, client->lookahead);
    view.height = widened_side(view.height, client->lookahead);
    client->frame_is_update = true;
    return ask_for_frame(client, &view, NULL, &ticket);
}

static bool awaits_update(const isobake_client *client) {
    return client->frame_ticket.id && client->frame_is_update;
}

/* A daemon of release 0.1 composes every frame itself. */
static isobake_status update_from_old_daemon(isobake_client *client, const isobake_view *view) {
    isobake_status status =
        awaits_update(client) ? isobake_poll(client, client->frame_ticket) : ISOBAKE_PENDING;
    bool is_still_old = client->updates.old_daemon == client->epoch;
    if (is_still_old && !awaits_update(client) && ask_ahead(client, *view) != ISOBAKE_PENDING)
        status = client->fault.status;
    frame_builder_place(&client->builder, view);
    return status;
}

isobake_status isobake_update(isobake_client *client, const isobake_view *view,
                              const isobake_frame **frame) {
    struct update_state *state = &client->updates;
    isobake_view known;
    if (frame)
        *frame = &client->builder.shown.frame;
    if (!view_copy_with_defaults(&known, view, &client->fault))
        return client->fault.status;
    known.wait_ms = known.wait_ms ? known.wait_ms : UPDATE_WAIT_MS;
    if (state->old_daemon && (state->old_daemon != client->epoch || must_compose(client, &known))) {
        request_cancel(client, client->frame_ticket);
        state->old_daemon = 0;
    }
    isobake_status status = state->old_daemon ? ISOBAKE_UNKNOWN_OP : update_frame(client, &known);
    return state->old_daemon && !must_compose(client, &known)
               ? update_from_old_daemon(client, &known)
               : status;
}
