#include "support/daemon.h"

#include "support/testing.h"

#include <fcntl.h>
#include <nng/nng.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 64 };

static const char *new_path(const char *extension) {
    static unsigned count;
    char name[32];
    snprintf(name, sizeof name, "run%u.%s", count++, extension);
    return scratch_path(name);
}

static int create(const char *path) {
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    assert_true(fd >= 0);
    return fd;
}

static pid_t spawn(const char *const *words, int out, int err) {
    pid_t pid = fork();
    assert_true(pid >= 0);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        execvp(words[0], (char *const *)words);
        _exit(127);
    }
    close(out);
    close(err);
    return pid;
}

char *file_contents(const char *path, size_t *size) {
    char *bytes, block[4096];
    size_t total, count;
    FILE *in = fopen(path, "rb"), *out = open_memstream(&bytes, &total);
    if (!in || !out)
        fail_msg("cannot read %s", path);
    while ((count = fread(block, 1, sizeof block, in)) > 0)
        fwrite(block, 1, count, out);
    fclose(in);
    fclose(out);
    if (size)
        *size = total;
    return bytes;
}

static void read_start(const char *path, char *text, size_t size) {
    char *all = file_contents(path, NULL);
    snprintf(text, size, "%s", all);
    free(all);
}

static void fail_with_log(const struct daemon *daemon, const char *what) {
    char *log = file_contents(daemon->log, NULL);
    fputs(log, stderr);
    free(log);
    fail_msg("the daemon %s", what);
}

void daemon_start(struct daemon *daemon, const char *const *arguments) {
    const char *words[MAX_WORDS] = {ISOBAKE_PROGRAM, "serve"};
    size_t count = 2;
    bool listens = false;
    for (; arguments && *arguments && count < MAX_WORDS - 2; arguments++) {
        listens |= !strncmp(*arguments, "--listen", strlen("--listen"));
        words[count++] = *arguments;
    }
    char listen[256];
    snprintf(listen, sizeof listen, "--listen=ipc://%s", new_path("sock"));
    if (!listens)
        words[count] = listen;

    int out[2];
    assert_int_equal(pipe2(out, O_CLOEXEC), 0);
    daemon->log = new_path("log");
    daemon->pid = spawn(words, out[1], create(daemon->log));
    FILE *lines = fdopen(out[0], "r");
    bool ready = fgets(daemon->ready, sizeof daemon->ready, lines) &&
                 sscanf(daemon->ready, "isobake is ready on %255s", daemon->url) == 1;
    fclose(lines);
    if (!ready)
        fail_with_log(daemon, "did not start");
}

int daemon_signal(struct daemon *daemon, int signal) {
    int status;
    assert_true(daemon->pid > 0);
    assert_int_equal(kill(daemon->pid, signal), 0);
    assert_int_equal(waitpid(daemon->pid, &status, 0), daemon->pid);
    daemon->pid = 0;
    return status;
}

void daemon_stop(struct daemon *daemon) {
    if (daemon_signal(daemon, SIGTERM) != 0)
        fail_with_log(daemon, "did not exit with 0");
}

void program_run(struct outcome *outcome, const char *const *words) {
    const char *out = new_path("out"), *err = new_path("err");
    pid_t pid = spawn(words, create(out), create(err));
    int status;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    outcome->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    read_start(out, outcome->out, sizeof outcome->out);
    read_start(err, outcome->err, sizeof outcome->err);
}

#if NNG_MAJOR_VERSION == 1 && NNG_MINOR_VERSION < 11
/* nng 1.5 leaks a request that it is handed just as the connection closes, as when a test kills the
 * daemon, and 1.11 does not. Tests with a mock daemon still check libisobake's own part. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:send_transaction\n";
}
#endif
