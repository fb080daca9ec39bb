/* Starting another program. */
#pragma once

#include <sys/types.h>

/* Runs `words`, which end with a null, and looks on the PATH for a first one without a slash. The
 * child inherits no descriptor, signal setting or process group, so Ctrl-C reaches only the parent.
 * `*output` is a pipe from its standard output and error, for the caller to close. Returns 0, or an
 * errno value. */
int child_process_start(char *const *words, pid_t *pid, int *output);
