/* Reports the daemon's state to systemd, and ends the daemon with the game that started it. */
#pragma once

#include "base/fault.h"

#include <uv.h>

/* Zero it to start. */
struct supervisor {
    pid_t followed;      /* the process with which the daemon ends, or 0 */
    int exit_descriptor; /* -1 if `exit_timer` is used instead */
    uv_poll_t exit_poll;
    uv_timer_t exit_timer, watchdog;
};

/* The process that started this one. It fails if that is known to have ended already. */
bool supervisor_parent(pid_t *parent, struct fault *fault);

/* Stops the loop when that process ends. */
bool supervisor_follow(struct supervisor *supervisor, uv_loop_t *loop, pid_t process,
                       struct fault *fault);

/* Tells systemd, if it asked, that the daemon is ready, and from then on that its loop is alive. */
void supervisor_ready(struct supervisor *supervisor, uv_loop_t *loop);

/* Tells systemd that the daemon is stopping. Run the loop once more, to close the handles. */
void supervisor_close(struct supervisor *supervisor);
