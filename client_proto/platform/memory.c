#include "platform/memory.h"

#include <malloc.h>
#include <sys/resource.h>

void release_free_memory(void) {
    malloc_trim(0);
}

/* glibc reserves 64 MiB of addresses for each thread's arena, which a cap counts in full. */
void conserve_address_space(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
}
