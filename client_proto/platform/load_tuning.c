#include "platform/load_tuning.h"

#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static void allow_many_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

/* nng allocates each reply, and each page that is fresh from the kernel costs a page fault. */
static void recycle_large_buffers(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_ARENA_MAX, 1);

    /* A thousand clients taking turns would miss the TLB at every step, so the heap grows at once,
     * and gets huge pages. Those that are never touched take no memory. */
    const size_t heap_bytes = 512 << 20, page = (size_t)getpagesize();
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, (int)heap_bytes);
    void *volatile trigger = malloc(16 << 20);
    free(trigger);
    mallopt(M_TOP_PAD, 1 << 20);
    start += -(uintptr_t)start % page;
    if ((char *)sbrk(0) > start + heap_bytes)
        madvise(start, heap_bytes, MADV_HUGEPAGE);
#endif
}

static void change_policy(int from, int to) {
    if (sched_getscheduler(0) == from)
        sched_setscheduler(0, to, &(struct sched_param){0});
}

void tune_before_connecting(void) {
    allow_many_descriptors();
    recycle_large_buffers();
    /* Otherwise an nng thread that a request wakes would preempt the sender, which holds locks. */
    change_policy(SCHED_OTHER, SCHED_BATCH);
}

void tune_after_connecting(void) {
    change_policy(SCHED_BATCH, SCHED_OTHER);
}
