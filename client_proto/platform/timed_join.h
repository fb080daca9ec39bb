#pragma once

#include <pthread.h>

/* Waits for a thread to end. If it takes longer than `seconds`, it is left to end by itself. */
void join_or_detach(pthread_t thread, int seconds);
