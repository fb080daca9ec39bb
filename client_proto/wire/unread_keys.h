/* Finds the keys of a message that nobody looked up. It allocates nothing.
 *
 * Each key is given the type WIRE_UNREAD_KEY, and wire_find() and wire_key() turn it back. Only a
 * bounded part of a message is watched, so the report is quick however long its lists are. */
#pragma once

#include "wire/reader.h"

enum {
    WATCHED_ITEMS = 1024,   /* of each list */
    WATCHED_VALUES = 32768, /* in all */
    MAX_UNREAD_KEYS = 32,
};

/* From here on, only one thread at a time may read the message. */
void wire_watch_keys(const wire_value *message);

/* Lists each name once, and returns how many there are. It leaves out keys whose value is nil, and
 * those within the value of an unread one. */
size_t wire_unread_keys(const wire_value *message, struct text keys[MAX_UNREAD_KEYS]);
