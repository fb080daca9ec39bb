#include "platform/open_without_links.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

int open_without_links(char *path) {
    int at = open("/", O_PATH | O_CLOEXEC);
    for (char *rest = path + 1; at >= 0 && rest;) {
        const char *part = strsep(&rest, "/");
        int flags = rest ? O_PATH | O_DIRECTORY : O_RDONLY | O_NONBLOCK | O_NOCTTY;
        int next = openat(at, part, flags | O_NOFOLLOW | O_CLOEXEC), error = errno;
        close(at);
        errno = error;
        at = next;
    }
    return at;
}
