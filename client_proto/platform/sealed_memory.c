#include "platform/sealed_memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

static const char *skip_number_after(const char *text, const char *prefix) {
    if (!text || strncmp(text, prefix, strlen(prefix)) != 0)
        return NULL;
    text += strlen(prefix);
    return text + strspn(text, "0123456789");
}

int sealed_memory_open(struct text given) {
    char path[64];
    snprintf(path, sizeof path, "%.*s", TEXT_ARG(given));
    const char *end = skip_number_after(skip_number_after(path, "/proc/"), "/fd/");
    struct stat status;
    if (!end || *end || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return -1;
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

const uint8_t *sealed_memory_map(int descriptor, int64_t size) {
    struct stat status;
    int seals = fcntl(descriptor, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(descriptor, &status) != 0 ||
        status.st_size < size)
        return NULL;
    const void *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_SHARED, descriptor, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void sealed_memory_unmap(const uint8_t *bytes, size_t size) {
    munmap((void *)bytes, size);
}
