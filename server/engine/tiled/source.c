#include "engine/tiled/source.h"

#include "platform/open_without_links.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool sources_init(struct sources *sources, const char *root, struct file_list *files,
                  struct fault *fault) {
    *sources = (struct sources){.files = files};
    if (!root)
        return true;
    if (!realpath(root, sources->root))
        return FAIL(fault, ISOBAKE_BAD_MAP, "cannot use the maps folder: %m");
    size_t length = strlen(sources->root);
    if (length + 1 == PATH_MAX)
        return FAIL(fault, ISOBAKE_BAD_MAP, "the path of the maps folder is too long");
    if (length > 1)
        memcpy(sources->root + length, "/", 2);
    return true;
}

static bool is_inside(const struct sources *sources, const char *path) {
    return !strncmp(path, sources->root, strlen(sources->root));
}

const char *source_name(const struct sources *sources, const char *path) {
    return path + strlen(sources->root);
}

/* Drops "." and resolves ".." in the text alone, as Tiled does. */
static void tidy_path(char *path) {
    char *start = path + (*path == '/'), *floor = start, *end = start;
    for (const char *part = start; *part;) {
        size_t length = strcspn(part, "/");
        const char *next = part + length + (part[length] == '/');
        bool up = length == 2 && !strncmp(part, "..", 2);
        if (up && end > floor) {
            char *slash = memrchr(floor, '/', (size_t)(end - floor));
            end = slash ? slash : floor;
        } else if (length > 1 || (length == 1 && *part != '.')) {
            if (end > start)
                *end++ = '/';
            end = (char *)memmove(end, part, length) + length;
            floor = up ? end : floor;
        }
        part = next;
    }
    *end = '\0';
}

/* Finds the `length` bytes at `part`, ignoring case, in the folder that `path` names up to there,
 * and overwrites them with that entry's spelling. */
static bool match_entry(char *path, char *part, size_t length) {
    char first = *part;
    *part = '\0';
    DIR *folder = opendir(*path ? path : ".");
    *part = first;
    if (!folder)
        return false;
    const struct dirent *entry = readdir(folder);
    while (entry && (strlen(entry->d_name) != length || strncasecmp(entry->d_name, part, length)))
        entry = readdir(folder);
    if (entry)
        memcpy(part, entry->d_name, length);
    closedir(folder);
    return entry != NULL;
}

/* A map that was made on Windows or macOS may name a file in another case than it has. */
static void match_case(char *path, size_t from) {
    bool found = true;
    for (char *part = path + from; found && *part;) {
        char *end = strchrnul(part, '/'), separator = *end;
        *end = '\0';
        found = end == part || !access(path, F_OK) || match_entry(path, part, (size_t)(end - part));
        *end = separator;
        part = separator ? end + 1 : end;
    }
}

/* The path in a file: URL without a host, or else the name as it is. */
static const char *path_in(const char *name, char decoded[PATH_MAX]) {
    if (strncasecmp(name, "file:", 5))
        return name;
    const char *at = name + 5;
    at += !strncasecmp(at, "//localhost/", 12) ? 11 : !strncmp(at, "///", 3) ? 2 : 0;
    char *out = decoded;
    for (; *at && out < decoded + PATH_MAX - 1; at++) {
        bool is_escape = *at == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2]);
        long byte = is_escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : 0;
        *out++ = (char)(byte ? byte : *at);
        at += byte ? 2 : 0;
    }
    *out = '\0';
    return *at ? name : decoded;
}

bool source_locate(const struct sources *sources, const char *referrer, const char *name,
                   char path[PATH_MAX], struct fault *fault) {
    if (sources->has_no_files)
        return FAIL(fault, ISOBAKE_BAD_MAP, "a map from memory cannot use the file '%.80s'", name);
    char decoded[PATH_MAX];
    if (referrer &&
        (!strncmp(name, ":/", 2) || !strncmp(name, "qrc:", 4) || !strncmp(name, "ext:", 4)))
        return FAIL(fault, ISOBAKE_BAD_MAP,
                    "'%.80s' is built into Tiled or its extensions, and is not a file", name);
    name = referrer ? path_in(name, decoded) : name;
    const char *base = referrer ? referrer : sources->root, *slash = strrchr(base, '/');
    int kept = slash && *name != '/' ? (int)(slash + 1 - base) : 0;
    if (snprintf(path, PATH_MAX, "%.*s%s", kept, base, name) >= PATH_MAX)
        return FAIL(fault, ISOBAKE_BAD_MAP, "the file name '%.80s...' is too long", name);
    if (!referrer && !*sources->root)
        return true;
    for (char *at = path + kept; *at; at++)
        if (*at == '\\')
            *at = '/';
    tidy_path(path);
    if (!is_inside(sources, path))
        return FAIL(fault, ISOBAKE_BAD_MAP, "'%s' is outside the maps folder", name);
    if (referrer && access(path, F_OK))
        match_case(path, strlen(sources->root));
    return true;
}

static bool remember(const struct sources *sources, const char *path, struct fault *fault) {
    return !sources->files || file_list_add(sources->files, path) || fail_no_memory(fault);
}

static bool fail_to_open(const char *name, struct fault *fault) {
    return errno == ENOMEM ? fail_no_memory(fault)
                           : FAIL(fault, ISOBAKE_BAD_MAP, "cannot read %s: %m", name);
}

bool source_open(const struct sources *sources, const char *path, int *descriptor, size_t *size,
                 struct fault *fault) {
    const char *name = source_name(sources, path);
    char real[PATH_MAX];
    struct stat status;
    if (!remember(sources, path, fault))
        return false;
    if (!realpath(path, real) || stat(real, &status))
        return fail_to_open(name, fault);
    if (!is_inside(sources, real))
        return FAIL(fault, ISOBAKE_BAD_MAP, "'%s' is outside the maps folder", name);
    if (!S_ISREG(status.st_mode))
        return FAIL(fault, ISOBAKE_BAD_MAP, "cannot read %s: it is not a regular file", name);
    if (!remember(sources, real, fault))
        return false;
    *size = (size_t)status.st_size;
    *descriptor = open_without_links(real);
    return *descriptor >= 0 || fail_to_open(name, fault);
}

bool source_read(int descriptor, void *buffer, size_t capacity, size_t *size, struct fault *fault) {
    for (*size = 0; *size < capacity;) {
        ssize_t got = read(descriptor, (char *)buffer + *size, capacity - *size);
        if (!got)
            break;
        if (got > 0)
            *size += (size_t)got;
        else if (errno != EINTR)
            return FAIL(fault, ISOBAKE_BAD_MAP, "cannot read the file: %m");
    }
    return true;
}
