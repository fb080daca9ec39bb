/* Starting another program. */
#pragma once

#include <sys/types.h>

/* Runs the command line `words`, which ends with a null. A program name without a slash is looked
 * for on the PATH. The child inherits no descriptor, signal setting or process group, so Ctrl-C
 * reaches only the parent. `*output` is a pipe from its standard output and error, for the caller
 * to close. Returns 0, or an errno value. */
int child_process_start(char *const *words, pid_t *pid, int *output);
