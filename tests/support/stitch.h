/* A client's side of `frame`, at its plainest: keep the chunks that arrive and paste them together.
 */
#pragma once

#include "support/peer.h"

enum { HOARD_SIZE = 64 };

/* Zero it to start. It forgets the chunks that it has used least recently. */
struct hoard {
    uint64_t stamps[HOARD_SIZE], used[HOARD_SIZE], clock;
    uint32_t *pixels[HOARD_SIZE];
};

void hoard_finish(struct hoard *hoard);

/* Adds `have` to an open request. */
void hoard_name(const struct hoard *hoard, struct wire_writer *request);

/* Keeps a reply's new chunks, and says how many there were. */
size_t hoard_take(struct hoard *hoard, const wire_value *reply);

/* The picture of a reply that was taken, complete or all stand-ins, scaled by the nearest pixel. */
struct image hoard_stitch(struct hoard *hoard, const wire_value *reply, int32_t w, int32_t h);
