#include "client/shm_mapping.h"

#include <endian.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *skip_number_after(const char *text, const char *prefix) {
    if (!text || strncmp(text, prefix, strlen(prefix)) != 0)
        return NULL;
    text += strlen(prefix);
    return text + strspn(text, "0123456789");
}

/* A reply must not make the client open a file of its choosing, nor a device or a pipe. */
static int open_descriptor_path(struct text given) {
    char path[64];
    snprintf(path, sizeof path, "%.*s", TEXT_ARG(given));
    const char *end = skip_number_after(skip_number_after(path, "/proc/"), "/fd/");
    struct stat status;
    if (!end || *end || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return -1;
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

/* Memory that could shrink would end the game with SIGBUS. */
static const uint8_t *map_sealed(int descriptor, int64_t size) {
    struct stat status;
    int seals = fcntl(descriptor, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(descriptor, &status) != 0 ||
        status.st_size < size)
        return NULL;
    const void *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_SHARED, descriptor, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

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
    int descriptor = open_descriptor_path(path);
    if (descriptor < 0)
        return FAIL(fault, ISOBAKE_IO_ERROR, "cannot open %.*s", TEXT_ARG(path));
    const uint8_t *bytes = map_sealed(descriptor, size);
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
        munmap((void *)mapping->bytes, mapping->size);
    *mapping = (struct shm_mapping){0};
}
