/* `render`: whole pictures, and the changes from one to the next. */
#include "base/array.h"
#include "client/request.h"
#include "client/sprite_moves.h"
#include "client/view_effects.h"
#include "client/view_fields.h"

/* The bytes of a reply's pixels, with the size and format of the whole picture. */
static bool read_picture(const struct reply *reply, bool is_whole, isobake_picture *picture,
                         int64_t *revision, struct fault *fault) {
    const wire_value *body = reply->body;
    isobake_picture packed = {.format = ISOBAKE_PNG}; /* unlike raw pixels, of any length */
    if (!reply_int32(body, "w", 0, MAX_VIEWPORT_SIDE, &picture->w, fault) ||
        !reply_int32(body, "h", 0, MAX_VIEWPORT_SIDE, &picture->h, fault) ||
        !wire_optional_int(body, "revision", 0, INT64_MAX, revision, fault) ||
        !reply_format(reply, &picture->format, fault) ||
        !reply_pixels(reply, body, is_whole ? picture : &packed, fault))
        return false;
    if (!is_whole) {
        picture->pixels = packed.pixels;
        picture->pixels_size = packed.pixels_size;
    }
    return picture->pixels || !picture->w || !picture->h ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "pixels is missing");
}

/* Warns only if the last render left no actor out, since the same one is likely to be wrong in
 * every frame. */
static void warn_of_left_out(isobake_client *client, const wire_value *left_out) {
    struct text message;
    struct fault ignored;
    if (left_out && !client->rendered_left_out &&
        wire_as_text(wire_find(left_out, "message"), "", &message, &ignored))
        warnings_add(&client->warnings, "an actor was left out: %.*s",
                     (int)min64((int64_t)message.size, 400), message.bytes);
    client->rendered_left_out = left_out != NULL;
}

static void keep_picture(isobake_client *client, struct reply *reply, isobake_picture picture,
                         int64_t revision) {
    warn_of_left_out(client, wire_find(reply->body, "left_out"));
    shm_client_hold(&client->shm, wire_find(reply->body, "pixels") ? NULL : picture.pixels);
    request_keep_reply(reply, &client->rendered_message);
    client->rendered = picture;
    client->rendered_revision = revision;
}

static bool read_render(isobake_client *client, struct reply *reply, void *result,
                        struct fault *fault) {
    isobake_picture picture = {0};
    int64_t revision = 0;
    if (!read_picture(reply, true, &picture, &revision, fault))
        return false;
    keep_picture(client, reply, picture, revision);
    if (result)
        *(const isobake_picture **)result = &client->rendered;
    return true;
}

/* Takes its bytes from the front of `*rest`. */
static bool read_patch(const wire_value *item, isobake_picture *rest, struct held_patch *held,
                       struct fault *fault) {
    isobake_picture *picture = &held->picture;
    isobake_area *area = &held->patch.target;
    int64_t size;
    if (!reply_int32(item, "x", 0, rest->w - 1, &area->x, fault) ||
        !reply_int32(item, "y", 0, rest->h - 1, &area->y, fault) ||
        !reply_int32(item, "w", 1, rest->w - area->x, &area->w, fault) ||
        !reply_int32(item, "h", 1, rest->h - area->y, &area->h, fault) ||
        !reply_int(item, "size", 1, (int64_t)rest->pixels_size, &size, fault))
        return false;
    *picture = (isobake_picture){
        0, area->w, area->h, rest->format, rest->pixels, .pixels_size = (size_t)size};
    rest->pixels = (const uint8_t *)rest->pixels + size;
    rest->pixels_size -= (size_t)size;
    return rest->format != ISOBAKE_RGBA || size == (int64_t)area->w * area->h * 4 ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%zu bytes are not %d by %d pixels", (size_t)size,
                area->w, area->h);
}

static bool read_changes(isobake_client *client, struct reply *reply, void *result,
                         struct fault *fault) {
    isobake_picture picture = {0};
    int64_t revision = 0, stamp;
    struct wire_list list;
    if (!read_picture(reply, false, &picture, &revision, fault) ||
        !reply_int(reply->body, "stamp", 0, MAX_SAFE_INTEGER, &stamp, fault) ||
        !wire_as_list(wire_find(reply->body, "patches"), "patches", &list, fault))
        return false;

    /* The game may still hold the last patches, so nothing is written until all are known to be
     * good. */
    isobake_picture rest = picture;
    for (size_t i = 0; i < list.count; i++)
        if (!read_patch(&list.items[i], &rest, &(struct held_patch){0}, fault))
            return false;
    if (!ARRAY_RESERVE(client->patches, client->patch_capacity, list.count))
        return fail_no_memory(fault);
    rest = picture;
    for (size_t i = 0; i < list.count; i++) {
        struct held_patch *held = &client->patches[i];
        read_patch(&list.items[i], &rest, held, fault);
        held->patch.picture = &held->picture;
        held->patch.next = i + 1 < list.count ? &held[1].patch : NULL;
    }
    keep_picture(client, reply, picture, revision);
    client->changes = (isobake_changes){(uint64_t)stamp, picture.w, picture.h,
                                        list.count ? &client->patches->patch : NULL, list.count};
    if (result)
        *(const isobake_changes **)result = &client->changes;
    return true;
}

/* Null if the view is wrong. */
static struct wire_writer *begin_render(isobake_client *client, const isobake_view *view) {
    isobake_view known;
    if (!view_copy_with_defaults(&known, view, &client->fault))
        return NULL;
    struct wire_writer *out = request_begin(client, "render");
    view_put(out, &known);
    view_put_format(out, &known);
    if (known.move_count)
        sprite_moves_put(out, known.moves, known.move_count);
    view_put_presence(out, &known);
    view_put_colors(out, &known);
    request_put_string(out, "filter", known.nearest ? "nearest" : NULL);
    request_put_string(out, "background", known.background);
    if (known.fresh)
        wire_put_bool(out, "fresh", true);
    return out;
}

isobake_status isobake_render(isobake_client *client, const isobake_view *view,
                              const isobake_picture **picture, isobake_ticket *ticket) {
    if (!begin_render(client, view))
        return client->fault.status;
    return request_submit(
        client, (struct request_options){read_render, picture, .has_pixels = true}, ticket);
}

isobake_status isobake_render_changes(isobake_client *client, const isobake_view *view,
                                      uint64_t since, const isobake_changes **changes,
                                      isobake_ticket *ticket) {
    struct wire_writer *out = begin_render(client, view);
    if (!out)
        return client->fault.status;
    wire_put_int(out, "since", (int64_t)(since & MAX_SAFE_INTEGER));
    return request_submit(
        client, (struct request_options){read_changes, changes, .has_pixels = true}, ticket);
}
