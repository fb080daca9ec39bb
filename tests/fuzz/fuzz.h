/* What every fuzz target shares. NAME_fuzzer.c defines the entry point, and is linked either with
 * libFuzzer or with replay.c. */
#pragma once

#include "base/fault.h"
#include "base/text.h"
#include "support/random.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Aborts, which is how a fuzzer learns that it has found something. */
#define EXPECT(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

/* Returns what stands before the next `separator`, or all there is, and moves `rest` past it. */
struct text fuzz_cut(struct text *rest, const char *separator);

bool fuzz_contains(struct text text, const char *part);

/* The first byte, which is then skipped; 0 if there is none. */
uint8_t fuzz_take_byte(struct text *rest);

/* A copy on the heap, so that a read beyond its end is seen. */
void *fuzz_copy(struct text text);

uint64_t fuzz_hash(const void *bytes, size_t size);

/* The same for the same input, to make the choices that the input does not spell out. */
struct random fuzz_random(const uint8_t *bytes, size_t size);

void fuzz_write_file(const char *path, struct text contents);

/* Whether a failure came with a status and a message. */
bool fault_is_explained(const struct fault *fault);
