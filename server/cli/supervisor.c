#include "cli/supervisor.h"

#include "platform/process_exit.h"
#include "platform/socket.h"
#include "util/log.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

enum { EXIT_CHECK_MS = 200 };

/* A parent of 1 usually means that the real one has ended. But in a container the game itself can
 * be process 1, and then it is in our session. */
bool supervisor_parent(pid_t *parent, struct fault *fault) {
    *parent = getppid();
    return *parent > 1 || (*parent == 1 && getsid(1) == getsid(0)) ||
           FAIL(fault, ISOBAKE_FAILED, "--exit-with-parent: the parent has already ended");
}

static void stop_after(const struct supervisor *supervisor, uv_loop_t *loop) {
    log_info("stopping because process %d has ended", (int)supervisor->followed);
    uv_stop(loop);
}

static void on_exit_event(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    stop_after(poll->data, poll->loop);
}

static bool is_running(pid_t process) {
    return kill(process, 0) == 0 || errno == EPERM;
}

static void on_exit_check(uv_timer_t *timer) {
    const struct supervisor *supervisor = timer->data;
    if (!is_running(supervisor->followed))
        stop_after(supervisor, timer->loop);
}

/* Where the system has no event for the exit, a timer looks for it. */
bool supervisor_follow(struct supervisor *supervisor, uv_loop_t *loop, pid_t process,
                       struct fault *fault) {
    if (!is_running(process))
        return FAIL(fault, ISOBAKE_FAILED, "process %d is not running", (int)process);
    supervisor->followed = process;
    supervisor->exit_descriptor = process_exit_descriptor(process);
    if (supervisor->exit_descriptor >= 0 &&
        uv_poll_init(loop, &supervisor->exit_poll, supervisor->exit_descriptor) == 0) {
        supervisor->exit_poll.data = supervisor;
        uv_poll_start(&supervisor->exit_poll, UV_READABLE, on_exit_event);
    } else {
        uv_timer_init(loop, &supervisor->exit_timer);
        supervisor->exit_timer.data = supervisor;
        uv_timer_start(&supervisor->exit_timer, on_exit_check, 0, EXIT_CHECK_MS);
    }
    return true;
}

/* The protocol of sd_notify(3) is one datagram, which is not worth a library. */
static void notify(const char *state) {
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t size = path ? strlen(path) : 0;
    if (size == 0 || size > sizeof address.sun_path)
        return;
    memcpy(address.sun_path, path, size);
    if (path[0] == '@')
        address.sun_path[0] = '\0';
    int sender = socket_open(AF_UNIX, SOCK_DGRAM);
    if (sender < 0 || sendto(sender, state, strlen(state), 0, (struct sockaddr *)&address,
                             (socklen_t)(offsetof(struct sockaddr_un, sun_path) + size)) < 0)
        log_warning("cannot tell %s of %s: %s", path, state, strerror(errno));
    if (sender >= 0)
        close(sender);
}

static void on_watchdog(uv_timer_t *timer) {
    (void)timer;
    notify("WATCHDOG=1");
}

void supervisor_ready(struct supervisor *supervisor, uv_loop_t *loop) {
    notify("READY=1");
    const char *microseconds = getenv("WATCHDOG_USEC");
    uint64_t interval_ms = microseconds ? strtoull(microseconds, NULL, 10) / 1000 / 3 : 0;
    if (interval_ms) {
        uv_timer_init(loop, &supervisor->watchdog);
        uv_timer_start(&supervisor->watchdog, on_watchdog, interval_ms, interval_ms);
    }
}

static void close_if_open(void *handle) {
    if (uv_handle_get_loop(handle))
        uv_close(handle, NULL);
}

void supervisor_close(struct supervisor *supervisor) {
    notify("STOPPING=1");
    close_if_open(&supervisor->exit_poll);
    close_if_open(&supervisor->exit_timer);
    close_if_open(&supervisor->watchdog);
    if (supervisor->followed && supervisor->exit_descriptor >= 0)
        close(supervisor->exit_descriptor);
}
