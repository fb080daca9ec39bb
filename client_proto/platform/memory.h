/* Controls how malloc() takes memory from the operating system, and returns it. */
#pragma once

/* Gives freed heap pages back, which would otherwise stay resident. It can take milliseconds. */
void release_free_memory(void);

/* Under a cap on address space, keeps the allocator from reserving much of it for each thread. */
void conserve_address_space(void);
