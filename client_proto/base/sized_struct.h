/* Public structs that begin with their `size`. A caller's may come from an older release, and be
 * shorter than ours, or from a newer one. `name` is what an error message calls the struct. */
#pragma once

#include "base/fault.h"

/* Fails if the caller's struct is null, or its `size` cannot be a struct's. */
bool sized_check(const void *theirs, const char *name, struct fault *fault);

/* Checks the caller's struct and copies it to ours, of `size` bytes. Members it lacks become 0. */
bool sized_read(void *ours, size_t size, const void *theirs, const char *name, struct fault *fault);

/* Copies our struct to the caller's, which has passed sized_check(). Members that we lack become
 * 0. */
void sized_write(void *theirs, const void *ours, size_t size);

/* Checks a caller's array of such structs, whose members must all have the same `size`. */
bool sized_array_check(const void *theirs, size_t count, const char *name, struct fault *fault);

/* Copies a member of an array that was checked. */
void sized_array_read(void *ours, size_t size, const void *theirs, size_t index);
