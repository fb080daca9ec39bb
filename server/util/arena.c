#include "util/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum { FIRST_BLOCK_BYTES = 8 << 10 };

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    alignas(max_align_t) char bytes[];
};

static struct arena_block *add_block(struct arena *arena, size_t size) {
    size_t capacity = size + (arena->blocks ? arena->capacity : FIRST_BLOCK_BYTES);
    struct arena_block *block = malloc(sizeof *block + capacity);
    if (!block)
        return NULL;
    *block = (struct arena_block){arena->blocks, 0, capacity};
    ASAN_POISON_MEMORY_REGION(block->bytes, capacity);
    arena->blocks = block;
    arena->capacity += capacity;
    return block;
}

void *arena_allocate(struct arena *arena, size_t size) {
    if (size > SIZE_MAX / 4)
        return NULL;
    size_t padded = (size + alignof(max_align_t) - 1) & -alignof(max_align_t);
    struct arena_block *block = arena->blocks;
    if (!block || padded > block->capacity - block->used)
        block = add_block(arena, padded);
    if (!block)
        return NULL;
    void *memory = block->bytes + block->used;
    block->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

static void free_blocks(struct arena_block *block) {
    for (struct arena_block *older; block; block = older) {
        older = block->older;
        free(block);
    }
}

void arena_reset(struct arena *arena) {
    struct arena_block *largest = arena->blocks;
    if (!largest)
        return;
    free_blocks(largest->older);
    ASAN_POISON_MEMORY_REGION(largest->bytes, largest->used);
    largest->older = NULL;
    largest->used = 0;
    arena->capacity = largest->capacity;
}

void arena_finish(struct arena *arena) {
    free_blocks(arena->blocks);
    *arena = (struct arena){0};
}
