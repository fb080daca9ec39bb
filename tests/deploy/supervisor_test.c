/* The daemon under systemd's protocol, and as a game's sidecar. */
#include "support/daemon.h"
#include "support/peer.h"
#include "support/waiting.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/un.h>
#include <sys/wait.h>

static void assert_answers(const char *url) {
    struct peer peer;
    peer_connect(&peer, url);
    peer_call(&peer, "{'op': 'hello'}");
    peer_finish(&peer);
}

static const char *next_state(int manager) {
    static char state[64];
    ssize_t size = recv(manager, state, sizeof state - 1, 0);
    assert_true(size > 0);
    state[size] = '\0';
    return state;
}

static void systemd_hears_ready_alive_and_stopping(void **state) {
    (void)state;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", scratch_path("notify"));
    int manager = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(manager, (struct sockaddr *)&address, sizeof address), 0);
    setsockopt(manager, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 60},
               sizeof(struct timeval));

    struct daemon daemon;
    setenv("NOTIFY_SOCKET", address.sun_path, true);
    setenv("WATCHDOG_USEC", "900000", true);
    daemon_start(&daemon, NULL);
    unsetenv("NOTIFY_SOCKET");
    unsetenv("WATCHDOG_USEC");
    assert_string_equal(next_state(manager), "READY=1");
    assert_string_equal(next_state(manager), "WATCHDOG=1");
    assert_int_equal(kill(daemon.pid, SIGTERM), 0);
    while (strcmp(next_state(manager), "STOPPING=1") != 0)
        continue;
    daemon_stop(&daemon);
    close(manager);
}

static char url[128];

static void *launch(void *unused) {
    if (fork() == 0) {
        execl(ISOBAKE_PROGRAM, "isobake", "serve", "--exit-with-parent", "--listen", url, NULL);
        _exit(127);
    }
    return unused;
}

/* This program again, as a game that starts the daemon from a thread that ends at once. */
static int play(void) {
    pthread_t launcher;
    pthread_create(&launcher, NULL, launch, NULL);
    pthread_join(launcher, NULL);
    pause();
    return EXIT_FAILURE;
}

static pid_t start_child(const char *program, const char *argument) {
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execlp(program, program, argument, NULL);
        _exit(127);
    }
    assert_true(child > 0);
    return child;
}

static void kill_child(pid_t child) {
    assert_int_equal(kill(child, SIGKILL), 0);
    assert_int_equal(waitpid(child, NULL, 0), child);
}

/* A socket's file appears a moment before it takes connections. */
static bool is_listening(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool connected = connect(probe, (struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return connected;
}

static void it_ends_with_the_game_and_not_with_the_thread(void **state) {
    (void)state;
    const char *path = scratch_path("sidecar");
    snprintf(url, sizeof url, "ipc://%s", path);
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    pid_t game = start_child("/proc/self/exe", url);
    assert_eventually(is_listening(path));
    assert_answers(url);
    kill_child(game);
    int status = -1;
    assert_eventually(waitpid(-1, &status, WNOHANG) > 0);
    assert_int_equal(status, 0);
    assert_int_not_equal(access(path, F_OK), 0);
}

static void it_ends_with_any_named_process(void **state) {
    (void)state;
    pid_t game = start_child("sleep", "300");
    char option[32];
    snprintf(option, sizeof option, "--exit-with-pid=%d", (int)game);
    struct daemon daemon;
    daemon_start(&daemon, ARGUMENTS(option));
    assert_answers(daemon.url);
    kill_child(game);
    int status = -1;
    assert_eventually(waitpid(daemon.pid, &status, WNOHANG) > 0);
    assert_int_equal(status, 0);

    struct outcome outcome;
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "serve", option, "--listen", daemon.url));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "is not running");
}

int main(int argc, char **argv) {
    if (argc > 1) {
        snprintf(url, sizeof url, "%s", argv[1]);
        return play();
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(systemd_hears_ready_alive_and_stopping),
        cmocka_unit_test(it_ends_with_the_game_and_not_with_the_thread),
        cmocka_unit_test(it_ends_with_any_named_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
