/* The daemon's ties to whoever started it: systemd, or a game. */
#pragma once

#include "base/fault.h"

#include <uv.h>

/* Zero it to start. */
struct supervisor {
    pid_t followed;
    int pidfd;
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

/* The loop must run once more afterwards. */
void supervisor_close(struct supervisor *supervisor);
