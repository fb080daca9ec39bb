#include "daemon/net/socket_file.h"

#include "platform/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool lock_is_in_place(const struct socket_file *file) {
    struct stat held, named;
    return fstat(file->lock, &held) == 0 && lstat(file->lock_path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

/* A daemon that is leaving may remove the file between our open() and flock(), hence the loop. */
static bool lock(struct socket_file *file, struct fault *fault) {
    for (int attempt = 0; attempt < 8; attempt++) {
        file->lock = open(file->lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
        if (file->lock < 0)
            return FAIL(fault, ISOBAKE_IO_ERROR, "%s: %s", file->lock_path, strerror(errno));
        int error = flock(file->lock, LOCK_EX | LOCK_NB) ? errno : 0;
        if (!error && lock_is_in_place(file))
            return true;
        close(file->lock);
        if (error == EWOULDBLOCK)
            break;
        if (error)
            return FAIL(fault, ISOBAKE_IO_ERROR, "%s: %s", file->lock_path, strerror(error));
    }
    return FAIL(fault, ISOBAKE_BUSY, "another daemon is already listening there");
}

/* A file with something in it is not one of our locks, whatever its name. */
static void unlock(struct socket_file *file) {
    struct stat status;
    if (lock_is_in_place(file) && fstat(file->lock, &status) == 0 && status.st_size == 0)
        unlink(file->lock_path);
    close(file->lock);
}

static int connection_error(const struct sockaddr_un *address) {
    int probe = socket_open(AF_UNIX, SOCK_STREAM);
    if (probe < 0)
        return errno;
    int error = connect(probe, (const struct sockaddr *)address, sizeof *address) ? errno : 0;
    close(probe);
    return error;
}

static bool clear_path(const struct sockaddr_un *address, struct fault *fault) {
    struct stat status;
    if (lstat(address->sun_path, &status) != 0)
        return errno == ENOENT || FAIL(fault, ISOBAKE_IO_ERROR, "%s", strerror(errno));
    if (!S_ISSOCK(status.st_mode))
        return FAIL(fault, ISOBAKE_IO_ERROR, "the path exists and is not a socket");
    int error = connection_error(address);
    if (!error || error == EAGAIN)
        return FAIL(fault, ISOBAKE_BUSY, "another program is already listening there");
    if (error != ECONNREFUSED)
        return FAIL(fault, ISOBAKE_IO_ERROR, "%s", strerror(error));
    return unlink(address->sun_path) == 0 ||
           FAIL(fault, ISOBAKE_IO_ERROR, "cannot remove the stale socket: %s", strerror(errno));
}

bool socket_file_claim(struct socket_file *file, const struct sockaddr_un *address,
                       struct fault *fault) {
    *file = (struct socket_file){.address = *address};
    snprintf(file->lock_path, sizeof file->lock_path, "%s.lock", address->sun_path);
    if (!lock(file, fault))
        return false;
    file->claimed = clear_path(address, fault);
    if (!file->claimed)
        unlock(file);
    return file->claimed;
}

void socket_file_release(struct socket_file *file) {
    if (!file->claimed)
        return;
    /* If the lock was deleted under us, the socket may be a later daemon's. */
    struct stat status;
    const char *path = file->address.sun_path;
    if (lock_is_in_place(file) && lstat(path, &status) == 0 && S_ISSOCK(status.st_mode))
        unlink(path);
    unlock(file);
    file->claimed = false;
}
