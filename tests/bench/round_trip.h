/* One request, repeated over a plain socket, so that nng's own cost hides nothing. */
#pragma once

#include "support/peer.h"
#include "support/raw_client.h"

enum { ROUND_TRIPS = 400 };

struct round_trip {
    struct raw_client client;
    uint8_t request[1024];
    size_t size, reply_size; /* with their envelopes */
};

/* Takes the peer's open request. It is asked once, and must then give replies of one size. */
void round_trip_init(struct round_trip *trip, struct raw_client client, struct peer *peer);

/* A `frame` of 390x844 whose chunks the client all has. */
void round_trip_init_warm(struct round_trip *trip, struct raw_client client, struct peer *peer,
                          const char *map, double x, double y);

/* A contender's `run`, for a context that is a round_trip: ROUND_TRIPS of them. */
void round_trips(void *context);
