/* The fields that say how pixels travel: their format, and shared memory. */
#pragma once

#include "daemon/rpc/call.h"

/* The request's `format` and `quality`. Any thread. */
bool decode_encoding(const wire_value *request, struct encoding *encoding, struct fault *fault);

/* The rest are for the frame thread. */

/* Reads the request's `shm`, ends the leases (rpc/shm.h) that its `hold` does not list, and sets
 * `uses_shm`. */
bool decode_shm(struct call *call);

/* The same for a call that sends chunks. Raw ones will be baked straight into that memory. */
bool decode_chunk_shm(struct call *call, enum pixel_format format);

/* Space in the client's shared memory for this call to fill. Null if it has none. */
uint8_t *lease_shm(struct task *task, size_t size);

/* Writes the reply's `format`, and `shm` if the call uses it. */
void encode_format(struct call *call, enum pixel_format format);

/* Puts the pixels in shared memory and writes where they lie, if the call can use it. Otherwise it
 * writes them inline, as `pixels`. */
void encode_pixels(struct call *call, struct blob *pixels);
void encode_leased_pixels(struct call *call, const uint8_t *bytes, size_t size);
