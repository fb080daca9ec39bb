#include "client/shm_mapping.h"

#include "platform/sealed_memory.h"

#include <endian.h>
#include <unistd.h>

bool shm_mapping_init(struct shm_mapping *mapping, const wire_value *description,
                      struct fault *fault) {
    struct text path;
    int64_t size, id;
    uint64_t mark;
    *mapping = (struct shm_mapping){0};
    if (!wire_as_text(wire_find(description, "path"), "shm.path", &path, fault) ||
        !wire_as_int(wire_find(description, "size"), "shm.size", sizeof mark, PTRDIFF_MAX, &size,
                     fault) ||
        !wire_as_int(wire_find(description, "id"), "shm.id", 0, INT64_MAX, &id, fault))
        return false;
    int descriptor = sealed_memory_open(path);
    if (descriptor < 0)
        return FAIL(fault, ISOBAKE_IO_ERROR, "cannot open %.*s", TEXT_ARG(path));
    const uint8_t *bytes = sealed_memory_map(descriptor, size);
    close(descriptor);
    if (!bytes)
        return FAIL(fault, ISOBAKE_IO_ERROR, "%.*s is not sealed memory", TEXT_ARG(path));
    *mapping = (struct shm_mapping){bytes, (size_t)size, id};
    memcpy(&mark, bytes, sizeof mark);
    if (le64toh(mark) == (uint64_t)id)
        return true;
    shm_mapping_finish(mapping);
    return FAIL(fault, ISOBAKE_IO_ERROR, "%.*s is not the daemon's memory", TEXT_ARG(path));
}

void shm_mapping_finish(struct shm_mapping *mapping) {
    if (mapping->bytes)
        sealed_memory_unmap(mapping->bytes, mapping->size);
    *mapping = (struct shm_mapping){0};
}
