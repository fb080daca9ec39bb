/* Problems that fail no call. They go to the game's handler, or else to standard error. */
#pragma once

#include "wire/reader.h"

enum { MAX_IGNORED_KEYS = 128 };

struct warnings {
    void (*handler)(void *context, const char *message);
    void *context;
    uint64_t ignored_keys[MAX_IGNORED_KEYS]; /* hashes of the keys already warned of */
    size_t ignored_key_count;
};

void warnings_add(const struct warnings *warnings, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Warns of each key in the reply's `ignored` that has not been seen before. */
void warn_of_ignored_keys(struct warnings *warnings, const wire_value *reply);
