/* Waiting for the end of a process that need not be a child. */
#pragma once

#include <sys/types.h>

/* Returns a descriptor that becomes readable when the process ends, for the caller to close.
 * Returns -1 where the system has none, as in old kernels and some sandboxes. */
int process_exit_descriptor(pid_t process);
