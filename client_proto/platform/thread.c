#include "platform/thread.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXTRA_NICENESS = 10 };

void thread_set_name(const char *name) {
    pthread_setname_np(pthread_self(), name);
}

void thread_lower_priority(void) {
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + EXTRA_NICENESS);
}
