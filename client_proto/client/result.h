/* Results that the caller owns: a struct and all that it points to, freed by one isobake_free().
 *
 * A result_filler need not check each read of the reply. The first failure is kept, later reads
 * give empty values, and result_build() frees everything. So only allocations need a test for
 * null. */
#pragma once

#include "client/reply.h"

struct result {
    struct result_block *first, *current;
    bool failed;
    struct fault *fault;
};

typedef void result_filler(struct result *result, const wire_value *body, void *root);

/* Fills a zeroed struct of `size` bytes from the reply, and stores its address in the pointer that
 * `out` points to. With a null `out` it does nothing. */
bool result_build(const struct reply *reply, size_t size, result_filler *fill, void *out,
                  struct fault *fault);

/* Zeroed memory for an array. Null after a failure, or if `count` is 0. */
void *result_allocate(struct result *result, size_t count, size_t size);

/* Notes the outcome of a reader from wire/reader.h that was given `result->fault`. */
bool result_check(struct result *result, bool ok);

/* Each of these copies or converts a value, and `name` is what an error calls it. */
const char *result_as_string(struct result *result, const wire_value *value, const char *name);
isobake_bytes result_as_bytes(struct result *result, const wire_value *value, const char *name);
int64_t result_as_int(struct result *result, const wire_value *value, const char *name, int64_t min,
                      int64_t max);
struct wire_list result_as_list(struct result *result, const wire_value *value, const char *name);
isobake_tile result_as_tile(struct result *result, const wire_value *value, const char *name);
isobake_point result_as_point(struct result *result, const wire_value *value, const char *name);

/* Required members of a map. */
const char *result_string(struct result *result, const wire_value *map, const char *key);
int64_t result_int(struct result *result, const wire_value *map, const char *key, int64_t min,
                   int64_t max);
struct wire_list result_list(struct result *result, const wire_value *map, const char *key);

/* Optional members. One that is missing gives `fallback`, or else 0 or an empty list. */
const char *result_string_or(struct result *result, const wire_value *map, const char *key,
                             const char *fallback);
bool result_bool_or(struct result *result, const wire_value *map, const char *key, bool fallback);
int64_t result_optional_int(struct result *result, const wire_value *map, const char *key,
                            int64_t min, int64_t max);
double result_optional_number(struct result *result, const wire_value *map, const char *key);
struct wire_list result_optional_list(struct result *result, const wire_value *map,
                                      const char *key);

/* The index of the member's word in `words`, or `count` for one that a later daemon added. */
int result_choice(struct result *result, const wire_value *map, const char *key,
                  const char *const *words, size_t count);

/* A linked list with a member for each item, which must be a map. A member has `size` bytes, and
 * begins with its `next`. */
const void *result_linked_list(struct result *result, struct wire_list items, size_t size,
                               result_filler *fill);
