/* Settings of the calling thread. Each may fail, which does no harm. */
#pragma once

/* The name that debuggers and `top` show, of 15 bytes at most. */
void thread_set_name(const char *name);

/* Makes it give way to the process's other threads. */
void thread_lower_priority(void);

/* Asks the kernel for turns of this length. Newer ones charge a thread that yields for all of its
 * turn, so one that yields often would get a small share of a busy machine. */
void thread_set_time_slice(unsigned microseconds);
