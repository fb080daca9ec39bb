#include "client/sized_struct.h"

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
