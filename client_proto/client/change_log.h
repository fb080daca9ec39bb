/* The changes that a daemon has accepted, less those that later ones undid.
 *
 * The log works on requests, so it covers isobake_call() too. For an operation that has a rule
 * (change_rules.h), it keeps only the latest state of each cell, sprite or image, so the log of a
 * game that runs for ever stays bounded. Any other request is kept whole and in order, until its
 * map is replaced or dropped. */
#pragma once

#include "wire/reader.h"
#include "wire/writer.h"

#include <isobake/client.h>

struct change_log;

/* Whether a request changes what the daemon holds. It overwrites the message that `parser` last
 * gave. */
bool is_change(struct wire_parser *parser, isobake_bytes request);

/* `budget` is in bytes. Null if there is no memory. */
struct change_log *change_log_create(size_t budget);
void change_log_destroy(struct change_log *log);
void change_log_clear(struct change_log *log);

/* After a failure the log may hold a part of the request, so clear it. */
bool change_log_add(struct change_log *log, const wire_value *request, struct fault *fault);

/* A place among the requests that rebuild the state. Any change to the log invalidates it. */
struct change_cursor {
    const struct change_record *record; /* null at the end */
};

struct change_cursor change_log_first(const struct change_log *log);

/* Writes the members of the request at the cursor into an open map, and moves the cursor on. */
void change_log_write_next(const struct change_log *log, struct change_cursor *cursor,
                           struct wire_writer *out);
