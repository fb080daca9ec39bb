#include "bench/round_trip.h"

#include "support/testing.h"

#include <stdlib.h>
#include <sys/socket.h>

enum { MOST_REPLY_BYTES = 1 << 16 };

void round_trip_init(struct round_trip *trip, struct raw_client client, struct peer *peer) {
    const struct wire_writer *body = &peer->request;
    wire_close(&peer->request);
    size_t envelope = raw_envelope(client.scheme, trip->request, 1, body->size);
    trip->client = client;
    trip->size = envelope + body->size;
    assert_in_range(trip->size, 1, sizeof trip->request);
    memcpy(trip->request + envelope, body->bytes, body->size);

    struct fault fault;
    assert_true(raw_write(&client, trip->request, trip->size));
    struct raw_reply reply = raw_receive(&client);
    assert_succeeded(wire_parse(&peer->parser, reply.body, reply.size, &fault));
    trip->reply_size = envelope + reply.size;
    assert_in_range(trip->reply_size, 1, MOST_REPLY_BYTES);
    free(reply.body);
}

void round_trip_init_warm(struct round_trip *trip, struct raw_client client, struct peer *peer,
                          const char *map, double x, double y) {
    char json[256];
    snprintf(json, sizeof json, "{'op': 'frame', 'map': '%s', 'camera': {'x': %g, 'y': %g}}", map,
             x, y);
    struct wire_list chunks = field_list(peer_call(peer, "%s", json), "chunks");
    assert_int_equal(chunks.count, 6);
    struct wire_writer *request = peer_begin(peer, "%s", json);
    wire_open_array(request, "have");
    for (size_t i = 0; i < chunks.count; i++)
        wire_put_int(request, NULL, field_int(&chunks.items[i], "stamp"));
    wire_close(request);
    round_trip_init(trip, client, peer);
}

void round_trips(void *context) {
    static uint8_t reply[MOST_REPLY_BYTES];
    const struct round_trip *trip = context;
    for (int i = 0; i < ROUND_TRIPS; i++) {
        assert_int_equal(send(trip->client.socket, trip->request, trip->size, 0), trip->size);
        assert_int_equal(recv(trip->client.socket, reply, trip->reply_size, MSG_WAITALL),
                         trip->reply_size);
    }
}
