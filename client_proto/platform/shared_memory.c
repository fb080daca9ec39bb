#include "platform/shared_memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map_and_seal(struct shared_memory *memory) {
    if (ftruncate(memory->descriptor, (off_t)memory->size) || fchmod(memory->descriptor, S_IRUSR))
        return false;
    void *bytes =
        mmap(NULL, memory->size, PROT_READ | PROT_WRITE, MAP_SHARED, memory->descriptor, 0);
    if (bytes == MAP_FAILED)
        return false;
    memory->bytes = bytes;
    return !fcntl(memory->descriptor, F_ADD_SEALS,
                  F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_FUTURE_WRITE | F_SEAL_SEAL);
}

bool shared_memory_init(struct shared_memory *memory, size_t size) {
    *memory = (struct shared_memory){
        .size = size, .descriptor = memfd_create("isobake", MFD_CLOEXEC | MFD_ALLOW_SEALING)};
    if (memory->descriptor < 0)
        return false;
    if (!map_and_seal(memory)) {
        shared_memory_finish(memory);
        return false;
    }
    snprintf(memory->path, sizeof memory->path, "/proc/%d/fd/%d", (int)getpid(),
             memory->descriptor);
    return true;
}

void shared_memory_finish(struct shared_memory *memory) {
    if (memory->bytes)
        munmap(memory->bytes, memory->size);
    close(memory->descriptor);
}
