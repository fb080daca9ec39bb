#include "client/change.h"

static bool read_revision(isobake_client *client, struct reply *reply, void *result,
                          struct fault *fault) {
    (void)client;
    return !result || reply_int(reply->body, "revision", 0, INT64_MAX, result, fault);
}

isobake_status request_submit_change(isobake_client *client, int64_t if_revision, int64_t *revision,
                                     isobake_ticket *ticket) {
    if (if_revision)
        wire_put_int(&client->draft, "if_revision", if_revision);
    return request_submit(client, (struct request_plan){.read = read_revision, .result = revision},
                          ticket);
}

bool request_check_array(const void *items, uint64_t count, const char *name, struct fault *fault) {
    if (count > PROTOCOL_MAX_REQUEST_BYTES)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "%s does not fit the %d bytes of a request", name,
                    PROTOCOL_MAX_REQUEST_BYTES);
    return items || !count || FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is null", name);
}
