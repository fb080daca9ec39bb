#include "base/sized_struct.h"

#include "base/limits.h"

#include <string.h>

enum { MAX_STRUCT_BYTES = 4096 };

static size_t size_of(const void *sized) {
    return *(const size_t *)sized;
}

bool sized_check(const void *theirs, const char *name, struct fault *fault) {
    if (!theirs)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is null", name);
    /* The size of a pointer is what `sizeof` gives by mistake. */
    return (size_of(theirs) > sizeof(void *) && size_of(theirs) <= MAX_STRUCT_BYTES) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s.size must be set to the struct's size", name);
}

bool sized_read(void *ours, size_t size, const void *theirs, const char *name,
                struct fault *fault) {
    memset(ours, 0, size);
    if (!sized_check(theirs, name, fault))
        return false;
    memcpy(ours, theirs, size < size_of(theirs) ? size : size_of(theirs));
    return true;
}

void sized_write(void *theirs, const void *ours, size_t size) {
    size_t their_size = size_of(theirs);
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, size < their_size ? size : their_size);
    *(size_t *)theirs = their_size;
}

static const void *member_of(const void *array, size_t index) {
    return (const char *)array + index * size_of(array);
}

bool sized_array_check(const void *theirs, size_t count, const char *name, struct fault *fault) {
    if (count > MAX_REQUEST_VALUES)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "%s has more members than fit a request", name);
    if (count && !sized_check(theirs, name, fault))
        return false;
    for (size_t i = 1; i < count; i++)
        if (size_of(member_of(theirs, i)) != size_of(theirs))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s[%zu].size must be set to the struct's size",
                        name, i);
    return true;
}

void sized_array_read(void *ours, size_t size, const void *theirs, size_t index) {
    memset(ours, 0, size);
    memcpy(ours, member_of(theirs, index), size < size_of(theirs) ? size : size_of(theirs));
}
