#include "platform/process_exit.h"

#include <sys/syscall.h>
#include <unistd.h>

/* PR_SET_PDEATHSIG would not do: it fires when the thread that started us ends, and games start
 * things from short-lived threads. */
int process_exit_descriptor(pid_t process) {
    return (int)syscall(SYS_pidfd_open, process, 0);
}
