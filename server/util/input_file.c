#include "util/input_file.h"

#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_to_end(FILE *file, size_t max_size, char **bytes, size_t *size,
                        struct fault *fault) {
    size_t capacity = 0;
    while (!feof(file)) {
        if (!ARRAY_RESERVE(*bytes, capacity, *size + BUFSIZ))
            return fail_no_memory(fault);
        *size += fread(*bytes + *size, 1, BUFSIZ, file);
        if (ferror(file))
            return FAIL(fault, ISOBAKE_IO_ERROR, "%m");
        if (*size > max_size)
            return FAIL(fault, ISOBAKE_TOO_LARGE, "it is longer than %zu bytes", max_size);
    }
    return true;
}

bool input_file_read(const char *path, size_t max_size, char **bytes, size_t *size,
                     struct fault *fault) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    *bytes = NULL;
    *size = 0;
    bool ok = file ? read_to_end(file, max_size, bytes, size, fault)
                   : FAIL(fault, ISOBAKE_IO_ERROR, "%m");
    if (file && file != stdin)
        fclose(file);
    if (!ok) {
        fault_prefix(fault, "cannot read %s", path);
        free(*bytes);
        *bytes = NULL;
    }
    return ok;
}
