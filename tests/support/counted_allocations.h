/* For a test program of one file that is linked with --wrap for each function below. It counts the
 * project's allocations, and fails the one whose number is `doomed`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

static _Atomic long allocations, doomed;

static bool may_allocate(void) {
    return ++allocations != doomed;
}

#define WRAP(type, name, parameters, arguments)                                                    \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return may_allocate() ? __real_##name arguments : NULL;                                    \
    }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *old, size_t size), (old, size))
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(char *, strdup, (const char *text), (text))
