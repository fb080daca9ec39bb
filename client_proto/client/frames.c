/* `frame`. */
#include "client/request.h"
#include "client/sprite_moves.h"
#include "client/view_fields.h"
#include "geometry/box.h"

enum {
    /* Long enough that a frame seldom comes with holes, short enough that a game hardly sees it. */
    UPDATE_WAIT_MS = 50
};

static bool read_frame(isobake_client *client, struct reply *reply, void *result,
                       struct fault *fault) {
    if (!frame_builder_show(&client->builder, reply, fault))
        return false;
    if (result)
        *(const isobake_frame **)result = &client->builder.shown.frame;
    return true;
}

/* One frame at a time, so that no picture named in `have` is evicted before the reply is read. */
static isobake_status ask_for_frame(isobake_client *client, const isobake_view *view,
                                    const isobake_frame **frame, isobake_ticket *ticket) {
    request_cancel(client, client->frame_ticket);
    struct wire_writer *out = request_begin(client, "frame");
    view_put(out, view);
    view_put_format(out, view);
    if (view->move_count)
        sprite_moves_put(out, view->moves, view->move_count);
    picture_cache_put_stamps(&client->builder.cache, out, "have");
    if (view->wait_ms)
        wire_put_int(out, "wait_ms", max64(view->wait_ms, 0));
    if (view->blocks)
        wire_put_bool(out, "blocks", true);
    struct request_options options = {read_frame, frame, CHANNEL_FRAMES, .has_pixels = true};
    return request_submit(client, options, ticket);
}

isobake_status isobake_get_frame(isobake_client *client, const isobake_view *view,
                                 const isobake_frame **frame, isobake_ticket *ticket) {
    isobake_view known;
    if (!view_copy_with_defaults(&known, view, &client->fault))
        return client->fault.status;
    client->frame_is_update = false;
    return ask_for_frame(client, &known, frame, ticket);
}

/* By the same on both sides, which keeps every chunk where it is. */
static int32_t widened(int32_t size, int32_t margin) {
    if (size <= 0 || size > MAX_VIEWPORT_SIDE)
        return size;
    return size + 2 * (int32_t)clamp64(margin, 0, (MAX_VIEWPORT_SIDE - size) / 2);
}

static isobake_status ask_ahead(isobake_client *client, isobake_view view) {
    isobake_ticket ticket;
    view.width = widened(view.width, client->lookahead);
    view.height = widened(view.height, client->lookahead);
    view.wait_ms = view.wait_ms ? view.wait_ms : UPDATE_WAIT_MS;
    client->frame_is_update = true;
    return ask_for_frame(client, &view, NULL, &ticket);
}

static bool awaits_update(const isobake_client *client) {
    return client->frame_ticket.id && client->frame_is_update;
}

isobake_status isobake_update(isobake_client *client, const isobake_view *view,
                              const isobake_frame **frame) {
    isobake_view known;
    if (frame)
        *frame = &client->builder.shown.frame;
    if (!view_copy_with_defaults(&known, view, &client->fault))
        return client->fault.status;
    isobake_status status =
        awaits_update(client) ? isobake_poll(client, client->frame_ticket) : ISOBAKE_PENDING;
    if (!awaits_update(client) && ask_ahead(client, known) != ISOBAKE_PENDING)
        status = client->fault.status;
    frame_builder_place(&client->builder, &known);
    return status;
}
