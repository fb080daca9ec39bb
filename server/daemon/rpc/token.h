#pragma once

#include "base/text.h"

/* Compares in a time that depends only on the length of the guess, so timing reveals nothing.
 * Nothing matches an empty token. */
static inline bool token_matches(const char *token, struct text guess) {
    size_t size = strlen(token);
    volatile size_t difference = guess.size ^ size;
    for (size_t i = 0; size && i < guess.size; i++)
        difference |= (unsigned char)(guess.bytes[i] ^ token[i % size]);
    return size && difference == 0;
}
