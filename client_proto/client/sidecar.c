#include "client/sidecar.h"

#include "base/array.h"
#include "base/clock.h"
#include "client/default_url.h"
#include "platform/child_process.h"
#include "platform/runtime_folder.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DEFAULT_START_TIMEOUT_MS = 60000,
    STOP_TIMEOUT_MS = 3000,
    /* A daemon that keeps dying young is started after ever longer pauses. */
    MIN_PAUSE_MS = 10,
    MAX_PAUSE_MS = 2000,
    LINE_BYTES = 400
};

#define ERROR_PREFIX "isobake: error: "

struct sidecar {
    char **words;
    char folder[URL_MAX_BYTES / 2]; /* empty if the game chose the URL */
    char url[URL_MAX_BYTES];
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t mutex; /* guards all that follows */
    pthread_cond_t changed;
    pid_t pid;
    bool was_ready; /* some daemon has listened */
    bool stopping;  /* no other daemon is to be started */
    bool stopped;
    struct fault ending; /* why the last one ended; cleared when another is ready */
};

/* The thread */

static bool starts_with(const char *line, const char *prefix) {
    return !strncmp(line, prefix, strlen(prefix));
}

static void note_ready(struct sidecar *sidecar) {
    pthread_mutex_lock(&sidecar->mutex);
    sidecar->was_ready = true;
    sidecar->ending.status = ISOBAKE_OK;
    pthread_cond_broadcast(&sidecar->changed);
    pthread_mutex_unlock(&sidecar->mutex);
}

/* Reads until the daemon ends. `reason` is left with the error that it reported, if any. */
static void relay_output(struct sidecar *sidecar, FILE *output, char reason[LINE_BYTES]) {
    char line[LINE_BYTES];
    while (fgets(line, sizeof line, output)) {
        if (starts_with(line, "isobake is ready")) {
            note_ready(sidecar);
            reason[0] = '\0';
        } else if (starts_with(line, ERROR_PREFIX)) {
            const char *message = line + strlen(ERROR_PREFIX);
            snprintf(reason, LINE_BYTES, "%.*s", (int)strcspn(message, "\n"), message);
            fputs(line, stderr);
        } else if (starts_with(line, "isobake: warning: ") || !starts_with(line, "isobake: ")) {
            fputs(line, stderr);
        }
    }
}

static void describe_ending(struct fault *ending, int status, const char *reason) {
    if (WIFSIGNALED(status))
        fault_set(ending, ISOBAKE_IO_ERROR, "the daemon was ended by signal %d", WTERMSIG(status));
    else if (*reason)
        fault_set(ending, ISOBAKE_IO_ERROR, "the daemon ended: %s", reason);
    else
        fault_set(ending, ISOBAKE_IO_ERROR, "the daemon ended with status %d", WEXITSTATUS(status));
}

/* Runs one daemon to its end. The mutex is held, but for the time in which the daemon runs. */
static void run_daemon(struct sidecar *sidecar) {
    pid_t pid;
    int descriptor, status = 0;
    errno = child_process_start(sidecar->words, &pid, &descriptor);
    if (errno) {
        fault_set(&sidecar->ending, ISOBAKE_IO_ERROR, "cannot run %s: %m", sidecar->words[0]);
        return;
    }
    sidecar->pid = pid;
    pthread_mutex_unlock(&sidecar->mutex);
    char reason[LINE_BYTES] = "";
    FILE *output = fdopen(descriptor, "r");
    if (output) {
        relay_output(sidecar, output, reason);
        fclose(output);
    } else {
        kill(pid, SIGKILL);
        close(descriptor);
    }
    /* It is reaped under the mutex, so that no signal can go to an id that was given out again. */
    waitid(P_PID, (id_t)pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
    pthread_mutex_lock(&sidecar->mutex);
    waitpid(pid, &status, 0);
    sidecar->pid = 0;
    describe_ending(&sidecar->ending, status, reason);
}

/* With the mutex held, waits until one of the flags is set or the time is up. */
static void await_either(struct sidecar *sidecar, const bool *one, const bool *other, int64_t ms) {
    struct timespec until = clock_timespec(clock_now() + ms * NS_PER_MS);
    while (!*one && !*other &&
           pthread_cond_timedwait(&sidecar->changed, &sidecar->mutex, &until) == 0)
        continue;
}

static void *keep_running(void *context) {
    struct sidecar *sidecar = context;
    pthread_mutex_lock(&sidecar->mutex);
    for (int64_t pause = MIN_PAUSE_MS; !sidecar->stopping;) {
        int64_t started_at = clock_now();
        run_daemon(sidecar);
        if (!sidecar->was_ready)
            break;
        if (clock_now() - started_at > MAX_PAUSE_MS * NS_PER_MS)
            pause = MIN_PAUSE_MS;
        await_either(sidecar, &sidecar->stopping, &sidecar->stopping, pause);
        pause = 2 * pause < MAX_PAUSE_MS ? 2 * pause : MAX_PAUSE_MS;
    }
    sidecar->stopped = true;
    pthread_cond_broadcast(&sidecar->changed);
    pthread_mutex_unlock(&sidecar->mutex);
    return NULL;
}

/* Starting and stopping */

static bool choose_url(struct sidecar *sidecar, const char *url, struct fault *fault) {
    if (url)
        return snprintf(sidecar->url, sizeof sidecar->url, "%s", url) < URL_MAX_BYTES ||
               FAIL(fault, ISOBAKE_TOO_LARGE, "the URL is longer than %d bytes", URL_MAX_BYTES - 1);
    const char *parent = session_runtime_folder();
    if (!parent || parent[0] != '/')
        parent = "/tmp";
    snprintf(sidecar->folder, sizeof sidecar->folder, "%s/isobake-XXXXXX", parent);
    if (!mkdtemp(sidecar->folder)) {
        sidecar->folder[0] = '\0';
        return FAIL(fault, ISOBAKE_IO_ERROR, "cannot make a folder in %s: %m", parent);
    }
    snprintf(sidecar->url, sizeof sidecar->url, "ipc://%s/socket", sidecar->folder);
    return true;
}

static bool copy_words(struct sidecar *sidecar, const isobake_sidecar *settings,
                       struct fault *fault) {
    const char *program = settings->program ? settings->program : "isobake";
    const char *const first[] = {program, "serve", "--exit-with-parent", "--listen", sidecar->url};
    size_t count = COUNT_OF(first);
    for (const char *const *word = settings->arguments; word && *word; word++)
        count++;
    sidecar->words = calloc(count + 1, sizeof(char *));
    for (size_t i = 0; sidecar->words && i < count; i++) {
        sidecar->words[i] =
            strdup(i < COUNT_OF(first) ? first[i] : settings->arguments[i - COUNT_OF(first)]);
        if (!sidecar->words[i])
            return fail_no_memory(fault);
    }
    return sidecar->words || fail_no_memory(fault);
}

static bool start(struct sidecar *sidecar, int64_t timeout_ms, struct fault *fault) {
    /* The thread takes no signals: they are the game's, and would interrupt its reads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    sidecar->has_thread = pthread_create(&sidecar->thread, NULL, keep_running, sidecar) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!sidecar->has_thread)
        return fail_no_memory(fault);
    pthread_mutex_lock(&sidecar->mutex);
    await_either(sidecar, &sidecar->was_ready, &sidecar->stopped, timeout_ms);
    bool is_ready = sidecar->was_ready;
    pthread_mutex_unlock(&sidecar->mutex);
    if (!is_ready && !sidecar_explain(sidecar, ISOBAKE_IO_ERROR, fault))
        fault_set(fault, ISOBAKE_TIMED_OUT, "the daemon was not ready within %d ms",
                  (int)timeout_ms);
    return is_ready;
}

struct sidecar *sidecar_create(const isobake_sidecar *settings, const char *url,
                               struct fault *fault) {
    struct sidecar *sidecar = calloc(1, sizeof *sidecar);
    if (!sidecar) {
        fail_no_memory(fault);
        return NULL;
    }
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&sidecar->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&sidecar->mutex, NULL);
    int64_t timeout_ms =
        settings->start_timeout_ms > 0 ? settings->start_timeout_ms : DEFAULT_START_TIMEOUT_MS;
    if (choose_url(sidecar, url, fault) && copy_words(sidecar, settings, fault) &&
        start(sidecar, timeout_ms < INT32_MAX ? timeout_ms : INT32_MAX, fault))
        return sidecar;
    sidecar_destroy(sidecar);
    return NULL;
}

static void stop(struct sidecar *sidecar) {
    pthread_mutex_lock(&sidecar->mutex);
    sidecar->stopping = true;
    pthread_cond_broadcast(&sidecar->changed);
    if (sidecar->pid)
        kill(sidecar->pid, SIGTERM);
    await_either(sidecar, &sidecar->stopped, &sidecar->stopped, STOP_TIMEOUT_MS);
    if (sidecar->pid)
        kill(sidecar->pid, SIGKILL);
    pthread_mutex_unlock(&sidecar->mutex);
    pthread_join(sidecar->thread, NULL);
}

/* A daemon that was killed leaves its files behind. */
static void remove_folder(const char *folder) {
    static const char *const names[] = {"socket", "socket.lock"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[URL_MAX_BYTES];
        snprintf(path, sizeof path, "%s/%s", folder, names[i]);
        unlink(path);
    }
    rmdir(folder);
}

void sidecar_destroy(struct sidecar *sidecar) {
    if (!sidecar)
        return;
    if (sidecar->has_thread)
        stop(sidecar);
    if (sidecar->folder[0])
        remove_folder(sidecar->folder);
    for (char **word = sidecar->words; word && *word; word++)
        free(*word);
    free(sidecar->words);
    pthread_cond_destroy(&sidecar->changed);
    pthread_mutex_destroy(&sidecar->mutex);
    free(sidecar);
}

const char *sidecar_url(const struct sidecar *sidecar) {
    return sidecar->url;
}

int64_t sidecar_pid(struct sidecar *sidecar) {
    pthread_mutex_lock(&sidecar->mutex);
    pid_t pid = sidecar->pid;
    pthread_mutex_unlock(&sidecar->mutex);
    return pid;
}

bool sidecar_explain(struct sidecar *sidecar, isobake_status status, struct fault *fault) {
    pthread_mutex_lock(&sidecar->mutex);
    bool has_ended = sidecar->ending.status != ISOBAKE_OK;
    if (has_ended)
        fault_set(fault, status, "%s", sidecar->ending.message);
    pthread_mutex_unlock(&sidecar->mutex);
    return has_ended;
}
