/* Settings of the calling thread. Each may fail, which does no harm. */
#pragma once

/* The name that debuggers and `top` show, of 15 bytes at most. */
void thread_set_name(const char *name);

/* Lowers its priority below that of the process's other threads. */
void thread_lower_priority(void);

/* Asks the kernel for time slices of this length. Newer kernels charge a thread that yields for its
 * whole slice, so with long slices a thread that yields often gets a small share of a busy
 * machine. */
void thread_set_time_slice(unsigned microseconds);
