#include "platform/thread.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EXTRA_NICENESS = 10 };

void thread_set_name(const char *name) {
    pthread_setname_np(pthread_self(), name);
}

void thread_lower_priority(void) {
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + EXTRA_NICENESS);
}

void thread_set_time_slice(unsigned microseconds) {
    /* The kernel's struct sched_attr, which the C library of Debian 12 does not declare. */
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime_ns, deadline_ns, period_ns;
    } settings = {0};
    if (syscall(SYS_sched_getattr, 0, &settings, sizeof settings, 0) != 0)
        return;
    settings.runtime_ns = microseconds * UINT64_C(1000);
    syscall(SYS_sched_setattr, 0, &settings, 0);
}
