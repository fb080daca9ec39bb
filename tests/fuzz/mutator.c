/* Changing bytes at random seldom leaves JSON or XML valid. Half of the time this changes one whole
 * value or line instead, so that more inputs get past the syntax. */
#include "base/array.h"
#include "fuzz/fuzz.h"
#include "fuzz/messages.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

struct draft {
    char *bytes;
    size_t size, capacity;
    struct random random;
};

static size_t any_below(struct draft *draft, size_t count) {
    return (size_t)(random_next(&draft->random) % count);
}

/* `old` lies in the draft, and `fresh` may. */
static bool replace(struct draft *draft, struct text old, struct text fresh) {
    size_t start = (size_t)(old.bytes - draft->bytes), tail = draft->size - start - old.size;
    if (start + fresh.size + tail > draft->capacity)
        return false;
    char *copy = fuzz_copy(fresh);
    memmove(draft->bytes + start + fresh.size, old.bytes + old.size, tail);
    memcpy(draft->bytes + start, copy, fresh.size);
    free(copy);
    draft->size = start + fresh.size + tail;
    return true;
}

static bool is_in_number(char c) {
    return isdigit((unsigned char)c) || c == '-' || c == '.';
}

static bool is_in_word(char c) {
    return isalpha((unsigned char)c) || c == '_';
}

static bool is_in_line(char c) {
    return c != '\n';
}

/* A longest run of such characters, at or after a random place. It may be empty. */
static struct text any_run(struct draft *draft, bool (*belongs)(char c)) {
    size_t start = any_below(draft, draft->size);
    while (start < draft->size && !belongs(draft->bytes[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(draft->bytes[start - 1]))
        start--;
    while (end < draft->size && belongs(draft->bytes[end]))
        end++;
    return (struct text){draft->bytes + start, end - start};
}

static bool change_number(struct draft *draft) {
    static const char *const oddities[] = {"0.5",    "-0.25", "1e-9",   "1e-320", "1e15", "1e300",
                                           "-1e308", "1e999", "-1e999", "null",   "[]",   "true"};
    char digits[32];
    int64_t power = INT64_C(1) << any_below(draft, any_below(draft, 4) ? 33 : 63);
    int64_t sign = any_below(draft, 4) ? 1 : -1;
    int64_t number = any_below(draft, 2) ? random_int(&draft->random, 0, 20)
                                         : power + random_int(&draft->random, -1, 1);
    snprintf(digits, sizeof digits, "%" PRId64, sign * number);
    const char *fresh =
        any_below(draft, 5) ? digits : oddities[any_below(draft, COUNT_OF(oddities))];
    struct text old = any_run(draft, is_in_number);
    return old.size && replace(draft, old, text_of(fresh));
}

static bool copy_word(struct draft *draft) {
    struct text old = any_run(draft, is_in_word);
    return replace(draft, old, any_run(draft, is_in_word));
}

static bool copy_line(struct draft *draft) {
    struct text place = {any_run(draft, is_in_line).bytes, 0}, line = any_run(draft, is_in_line);
    while (line.bytes + line.size < draft->bytes + draft->size && line.bytes[line.size] == '\n')
        line.size++;
    return replace(draft, place, line);
}

/* From then on, a change to its bytes is a change to msgpack. */
static bool pack_message(struct draft *draft) {
    struct text body = any_run(draft, is_in_line);
    struct wire_writer writer = {0};
    fuzz_cut(&body, " ");
    bool packed = messages_translate(body, &writer) &&
                  replace(draft, body, (struct text){(const char *)writer.bytes, writer.size});
    wire_writer_finish(&writer);
    return packed;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    static bool (*const changes[])(struct draft *) = {change_number, change_number, change_number,
                                                      change_number, change_number, copy_word,
                                                      copy_line,     pack_message};
    struct draft draft = {(char *)bytes, size, capacity, {seed}};
    size_t choice = any_below(&draft, 2 * COUNT_OF(changes));
    if (size && choice < COUNT_OF(changes) && changes[choice](&draft))
        return draft.size;
    return LLVMFuzzerMutate(bytes, size, capacity);
}
