#include "client/change_request.h"

static bool read_revision(isobake_client *client, struct reply *reply, void *result,
                          struct fault *fault) {
    (void)client;
    return !result || reply_int(reply->body, "revision", 0, INT64_MAX, result, fault);
}

isobake_status request_submit_change(isobake_client *client, int64_t if_revision, int64_t *revision,
                                     isobake_ticket *ticket) {
    if (if_revision)
        wire_put_int(&client->draft, "if_revision", if_revision == ISOBAKE_ZERO ? 0 : if_revision);
    return request_submit(
        client, (struct request_options){.read = read_revision, .result = revision}, ticket);
}

bool request_check_array(const void *items, uint64_t count, const char *name, struct fault *fault) {
    if (count > PROTOCOL_MAX_REQUEST_BYTES)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "%s does not fit the %d bytes of a request", name,
                    PROTOCOL_MAX_REQUEST_BYTES);
    return items || !count || FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is null", name);
}

void request_put_palette(struct wire_writer *out, const isobake_palette_entry *palette,
                         size_t count) {
    wire_open_array(out, "palette");
    for (const isobake_palette_entry *entry = palette; entry < palette + count; entry++) {
        wire_open_map(out, NULL);
        wire_put_int(out, "tile", entry->tile);
        request_put_string(out, "color", entry->color);
        wire_put_int(out, "elevation", entry->elevation);
        if (entry->cost)
            wire_put_int(out, "cost", entry->cost == ISOBAKE_BLOCKED ? 0 : entry->cost);
        wire_close(out);
    }
    wire_close(out);
}

void request_put_flag(struct wire_writer *out, const char *key, bool value) {
    if (value)
        wire_put_bool(out, key, true);
}

void request_put_area(struct wire_writer *out, isobake_area area) {
    wire_put_int(out, "x", area.x);
    wire_put_int(out, "y", area.y);
    wire_put_int(out, "w", area.w);
    wire_put_int(out, "h", area.h);
}
