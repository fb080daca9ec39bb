/* The pictures that a client holds, by stamp and within a budget.
 *
 * Each frame is one round: gallery_begin(), gallery_use() for every stamp that it names, and only
 * then gallery_add() for the new ones. So no picture that the frame needs is ever evicted. */
#pragma once

#include "base/fault.h"
#include "wire/writer.h"

#include <isobake/client.h>

enum { GALLERY_MAX_PICTURES = 4096 };

struct held_picture;

struct gallery {
    bool (*upload)(void *context, isobake_picture *picture);
    void (*release)(void *context, isobake_picture *picture);
    void *context;
    size_t budget, bytes;
    uint64_t round;
    struct held_picture **pictures; /* in order of stamps */
    size_t count, capacity;
    struct held_picture *spare; /* the last one evicted, for the next to reuse */
};

void gallery_init(struct gallery *gallery, const isobake_options *options);
void gallery_finish(struct gallery *gallery);

void gallery_put_stamps(const struct gallery *gallery, struct wire_writer *writer, const char *key);

void gallery_begin(struct gallery *gallery);

/* Null if the picture is not held. */
const isobake_picture *gallery_use(struct gallery *gallery, uint64_t stamp);

/* Uploads or copies a picture that is not held yet. Null on failure. */
const isobake_picture *gallery_add(struct gallery *gallery, const isobake_picture *picture,
                                   struct fault *fault);

/* Ends a round: evicts what only an earlier frame kept beyond the budget. */
void gallery_end(struct gallery *gallery);
