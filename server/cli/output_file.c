#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAFT_ATTEMPTS = 100 };

static bool fail_from_errno(const struct output_file *file, struct fault *fault) {
    return FAIL(fault, ISOBAKE_IO_ERROR, "cannot write %s: %m", file->name);
}

/* Unlike mkstemp(), this leaves the mode to the umask. */
static int open_draft(struct output_file *file) {
    const char *slash = strrchr(file->target, '/');
    int folder_length = slash ? (int)(slash + 1 - file->target) : 0, descriptor = -1;
    errno = EEXIST;
    for (int attempt = 0; descriptor < 0 && errno == EEXIST && attempt < DRAFT_ATTEMPTS;
         attempt++) {
        if (snprintf(file->draft, sizeof file->draft, "%.*s.isobake-%d-%d.part", folder_length,
                     file->target, (int)getpid(), attempt) >= (int)sizeof file->draft)
            errno = ENAMETOOLONG;
        else
            descriptor = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    return descriptor;
}

bool output_file_is_direct(const char *path) {
    struct stat status;
    return !strcmp(path, "-") || (!stat(path, &status) && !S_ISREG(status.st_mode));
}

static int open_output(struct output_file *file) {
    if (!strcmp(file->name, "-"))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat old;
    if (stat(file->name, &old)) {
        if (errno != ENOENT || !*file->name)
            return -1;
        snprintf(file->target, sizeof file->target, "%s", file->name);
        return open_draft(file);
    }
    if (!S_ISREG(old.st_mode))
        return open(file->name, O_WRONLY | O_CLOEXEC);
    if (access(file->name, W_OK) || !realpath(file->name, file->target))
        return -1;
    int descriptor = open_draft(file);
    if (descriptor >= 0)
        fchmod(descriptor, old.st_mode & 0777); /* some file systems have no modes to keep */
    return descriptor;
}

bool output_file_open(struct output_file *file, const char *path, struct fault *fault) {
    *file = (struct output_file){.name = path};
    file->descriptor = open_output(file);
    return file->descriptor >= 0 || fail_from_errno(file, fault);
}

bool output_file_write(struct output_file *file, const void *bytes, size_t size,
                       struct fault *fault) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return fail_from_errno(file, fault);
    }
    return true;
}

bool output_file_commit(struct output_file *file, struct fault *fault) {
    bool ok = !*file->draft || (!fdatasync(file->descriptor) && !rename(file->draft, file->target));
    if (ok)
        *file->draft = '\0';
    else
        fail_from_errno(file, fault);
    output_file_discard(file);
    return ok;
}

void output_file_discard(struct output_file *file) {
    close(file->descriptor);
    if (*file->draft)
        unlink(file->draft);
}

bool output_file_save(const char *path, const void *bytes, size_t size, struct fault *fault) {
    struct output_file file;
    if (!output_file_open(&file, path, fault))
        return false;
    if (output_file_write(&file, bytes, size, fault))
        return output_file_commit(&file, fault);
    output_file_discard(&file);
    return false;
}
