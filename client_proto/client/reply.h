/* What all replies have in common. Nothing here touches a socket, and nothing trusts the bytes. */
#pragma once

#include "client/shm_mapping.h"

#include <isobake/client.h>

struct reply {
    isobake_bytes bytes;
    const wire_value *body;
    int64_t epoch;
    bool ok;
    const struct shm_mapping *mapping; /* the memory that `shm_offset` points into, or null */
    void *storage;                     /* the nng_msg that owns `bytes` */
};

/* Parses a reply and reads `ok` and `epoch`. It fails only if the reply is malformed. The body
 * lasts until the parser's next use. */
bool reply_open(struct reply *reply, struct wire_parser *parser, isobake_bytes bytes,
                struct fault *fault);

/* False, with the daemon's own error, for a reply that is not `ok`. */
bool reply_succeeded(const struct reply *reply, struct fault *fault);

/* Turns the `bad_request` that wire/reader.h reports into `bad_reply`. Always false. */
bool reply_is_bad(struct fault *fault);

/* A required member that is a whole number. */
bool reply_int(const wire_value *map, const char *key, int64_t min, int64_t max, int64_t *out,
               struct fault *fault);
bool reply_int32(const wire_value *map, const char *key, int32_t min, int32_t max, int32_t *out,
                 struct fault *fault);

/* A value that is [x, y]. `name` is what an error message calls it. */
bool reply_tile(const wire_value *value, const char *name, isobake_tile *tile, struct fault *fault);

/* The reply's `format`, or rgba without one. */
bool reply_format(const struct reply *reply, isobake_format *format, struct fault *fault);

/* Sets `picture->pixels` from the map `holder`, whether they are inline or in shared memory. The
 * pointer stays null if `holder` has no pixels. The picture's size and format must be set. */
bool reply_pixels(const struct reply *reply, const wire_value *holder, isobake_picture *picture,
                  struct fault *fault);

/* Zero it to start. */
struct block_list {
    isobake_tile *items;
    size_t count, capacity;
};

/* The reply's `blocks`. The list stays as it was if they are malformed. */
bool reply_blocks(const struct reply *reply, struct block_list *blocks, struct fault *fault);

/* The protocol's word for a format, or null. */
const char *format_word(isobake_format format);
bool format_from_word(struct text word, isobake_format *format);
