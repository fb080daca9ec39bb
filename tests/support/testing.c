#include "support/testing.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" does not contain \"%s\"", text, part);
}

static char folder[] = "/tmp/isobake-test-XXXXXX";
static pid_t folder_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    if (getpid() == folder_owner)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void) {
    if (!folder_owner) {
        assert_non_null(mkdtemp(folder));
        folder_owner = getpid();
        atexit(remove_folder);
    }
    return folder;
}

/* Paths stay reachable from here, so that callers need not free them. */
static struct kept_path {
    struct kept_path *next;
    char text[];
} * kept_paths;

static const char *joined(const char *parent, const char *name) {
    size_t size = strlen(parent) + strlen(name) + 2;
    struct kept_path *path = malloc(sizeof *path + size);
    if (!path)
        abort();
    snprintf(path->text, size, "%s/%s", parent, name);
    path->next = kept_paths;
    kept_paths = path;
    return path->text;
}

const char *scratch_path(const char *name) {
    return joined(scratch_folder(), name);
}

const char *public_map(const char *name) {
    static const char maps[] = ISOBAKE_SOURCE_DIR "/../shared/maps";
    if (access(maps, R_OK) != 0) {
        print_message("skipped: there are no public maps in ../shared/maps\n");
        skip();
    }
    return joined(maps, name);
}
