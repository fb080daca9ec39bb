#include "fuzz/fuzz.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

void fuzz_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    abort();
}

struct text fuzz_cut(struct text *rest, const char *separator) {
    const char *found = memmem(rest->bytes, rest->size, separator, strlen(separator));
    struct text before = {rest->bytes, found ? (size_t)(found - rest->bytes) : rest->size};
    size_t used = found ? before.size + strlen(separator) : before.size;
    *rest = (struct text){rest->bytes + used, rest->size - used};
    return before;
}

bool fuzz_contains(struct text text, const char *part) {
    return fuzz_cut(&(struct text){text.bytes, text.size}, part).size < text.size;
}

uint8_t fuzz_take_byte(struct text *rest) {
    if (!rest->size)
        return 0;
    rest->size--;
    return (uint8_t)*rest->bytes++;
}

void *fuzz_copy(struct text text) {
    void *copy = malloc(text.size ? text.size : 1);
    EXPECT(copy);
    return memcpy(copy, text.bytes, text.size);
}

uint64_t fuzz_hash(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

struct random fuzz_random(const uint8_t *bytes, size_t size) {
    return (struct random){fuzz_hash(bytes, size)};
}

/* Not O_TRUNC: ext4 flushes a file that was emptied and written again. */
void fuzz_write_file(const char *path, struct text contents) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    EXPECT(write(file, contents.bytes, contents.size) == (ssize_t)contents.size);
    EXPECT(ftruncate(file, (off_t)contents.size) == 0);
    close(file);
}

bool fault_is_explained(const struct fault *fault) {
    return fault->status != ISOBAKE_OK && fault->message[0] &&
           memchr(fault->message, '\0', sizeof fault->message);
}
