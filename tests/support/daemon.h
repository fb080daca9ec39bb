/* Runs the real program, as a user would. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* A null-terminated list of words: ARGUMENTS("--workers", "2"). */
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct daemon {
    pid_t pid;
    char url[256];   /* its first listener */
    char ready[512]; /* the whole line that it printed */
    const char *log; /* the file that has its standard error */
};

/* Starts `isobake serve` and waits until it is ready. Unless the arguments (which may be null) have
 * --listen, it gets a socket of its own. It dies with the test. */
void daemon_start(struct daemon *daemon, const char *const *arguments);

/* Sends the signal and gives the status from waitpid(). */
int daemon_signal(struct daemon *daemon, int signal);

/* Sends SIGTERM, and fails the test unless it exits with 0. */
void daemon_stop(struct daemon *daemon);

struct outcome {
    int status;
    char out[8192], err[8192]; /* their beginnings */
};

/* Runs a program from the PATH to its end. */
void program_run(struct outcome *outcome, const char *const *words);

/* A whole file, terminated, for the caller to free. `size` may be null. */
char *file_contents(const char *path, size_t *size);
