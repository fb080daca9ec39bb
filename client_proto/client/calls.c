/* `stats`, and operations that the caller writes itself. */
#include "base/sized_struct.h"
#include "client/request.h"

static bool read_stats(isobake_client *client, struct reply *reply, void *result,
                       struct fault *fault) {
    (void)client;
    const wire_value *body = reply->body;
    isobake_stats stats = {0};
    if (!reply_int(body, "bakes", 0, INT64_MAX, &stats.bakes, fault) ||
        !reply_int(body, "hits", 0, INT64_MAX, &stats.hits, fault) ||
        !reply_int(body, "misses", 0, INT64_MAX, &stats.misses, fault) ||
        !reply_int(body, "evictions", 0, INT64_MAX, &stats.evictions, fault) ||
        !reply_int(body, "cache_bytes", 0, INT64_MAX, &stats.cache_bytes, fault) ||
        !reply_int(body, "clients", 0, INT64_MAX, &stats.clients, fault))
        return false;
    if (result)
        sized_write(result, &stats, sizeof stats);
    return true;
}

isobake_status isobake_get_stats(isobake_client *client, isobake_stats *stats,
                                 isobake_ticket *ticket) {
    if (stats && !sized_check(stats, "stats", &client->fault))
        return client->fault.status;
    request_begin(client, "stats");
    return request_submit(client, (struct request_options){.read = read_stats, .result = stats},
                          ticket);
}

static bool read_whole(isobake_client *client, struct reply *reply, void *result,
                       struct fault *fault) {
    (void)fault;
    request_keep_reply(reply, &client->called_message);
    if (result)
        *(isobake_bytes *)result = reply->bytes;
    return true;
}

static size_t map_header_size(uint8_t type) {
    enum { MAP_16 = 0xde, MAP_32 = 0xdf };
    return type == MAP_32 ? 5 : type == MAP_16 ? 3 : 1;
}

isobake_status isobake_call(isobake_client *client, isobake_bytes request, isobake_bytes *reply,
                            isobake_ticket *ticket) {
    struct wire_writer *out = request_begin(client, NULL);
    const uint8_t *bytes = request.data;
    const wire_value *map =
        wire_parse(&client->parser, bytes, bytes ? request.size : 0, &client->fault);
    if (!map || !bytes)
        return client->fault.status;
    size_t header = map_header_size(bytes[0]);
    wire_put_members(out, map->via.map.size, bytes + header, request.size - header);
    struct request_options options = {read_whole, reply, .reads_failures = true,
                                      .has_token = wire_find(map, "token") != NULL};
    return request_submit(client, options, ticket);
}
