/* Waiting for what another thread or process brings about, and what it holds meanwhile. */
#pragma once

#include "support/testing.h"

#include <unistd.h>

/* Fails the test if the condition has not held after about a minute. */
#define assert_eventually(condition)                                                               \
    do {                                                                                           \
        for (int tries_ = 0; !(condition); tries_++) {                                             \
            if (tries_ == 30000)                                                                   \
                fail_msg("%s never came true", #condition);                                        \
            usleep(2000);                                                                          \
        }                                                                                          \
    } while (0)

int open_descriptors(pid_t process);
size_t resident_bytes(pid_t process);
