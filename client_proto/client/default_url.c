#include "client/default_url.h"

#include "platform/runtime_folder.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Anyone can make a name in /tmp first, and would then stand between a game and its daemon. */
static bool make_private_folder(const char *path, struct fault *fault) {
    struct stat status;
    if ((mkdir(path, 0700) != 0 && errno != EEXIST) || lstat(path, &status) != 0)
        return FAIL(fault, ISOBAKE_IO_ERROR, "cannot make the folder %s: %m", path);
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 077))
        return FAIL(fault, ISOBAKE_IO_ERROR,
                    "%s is not a folder of this user's alone: remove it, or set XDG_RUNTIME_DIR",
                    path);
    return true;
}

bool default_url_under(const char *runtime_folder, const char *shared_folder, char *url,
                       size_t size, struct fault *fault) {
    char private_folder[URL_MAX_BYTES];
    if (!runtime_folder || runtime_folder[0] != '/') {
        snprintf(private_folder, sizeof private_folder, "%s/isobake-%u", shared_folder, geteuid());
        if (!make_private_folder(private_folder, fault))
            return false;
        runtime_folder = private_folder;
    }
    if ((size_t)snprintf(url, size, "ipc://%s/isobake.sock", runtime_folder) >= size)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the path %s is too long for a socket",
                    runtime_folder);
    return true;
}

bool default_url(char *url, size_t size, struct fault *fault) {
    return default_url_under(session_runtime_folder(), "/tmp", url, size, fault);
}
