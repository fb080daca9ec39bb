#include "sidecar.h"

#include <SDL.h>

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool spawn(struct sidecar *sidecar) {
    char *words[] = {sidecar->program,     "serve", "--listen", sidecar->url,
                     "--exit-with-parent", NULL};
    errno = posix_spawnp(&sidecar->pid, sidecar->program, NULL, NULL, words, environ);
    if (errno)
        sidecar->pid = 0;
    return sidecar->pid != 0;
}

bool sidecar_start(struct sidecar *sidecar) {
    *sidecar = (struct sidecar){.folder = "/tmp/isobake-town-XXXXXX"};
    char *base = SDL_GetBasePath();
    snprintf(sidecar->program, sizeof sidecar->program, "%s../isobake", base ? base : "/");
    SDL_free(base);
    if (access(sidecar->program, X_OK))
        snprintf(sidecar->program, sizeof sidecar->program, "isobake");
    if (!mkdtemp(sidecar->folder))
        return false;
    snprintf(sidecar->url, sizeof sidecar->url, "ipc://%s/socket", sidecar->folder);
    return spawn(sidecar);
}

bool sidecar_tend(struct sidecar *sidecar) {
    int status;
    if (waitpid(sidecar->pid, &status, WNOHANG) != sidecar->pid)
        return true;
    sidecar->pid = 0;
    return !(WIFEXITED(status) && WEXITSTATUS(status)) && spawn(sidecar);
}

void sidecar_kill(const struct sidecar *sidecar) {
    if (sidecar->pid)
        kill(sidecar->pid, SIGKILL);
}

void sidecar_stop(struct sidecar *sidecar) {
    if (sidecar->pid) {
        kill(sidecar->pid, SIGTERM);
        waitpid(sidecar->pid, NULL, 0);
    }
    rmdir(sidecar->folder);
}
