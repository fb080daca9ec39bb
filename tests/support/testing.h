/* What every test includes: cmocka with the headers that it needs, and seeded randomness. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/random.h"

/* The exit status with which a whole test program says that it was skipped. */
enum { EXIT_SKIPPED = 77 };

/* Fails with the fault's own message. */
#define assert_ok(call, fault)                                                                     \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s failed: %s", #call, (fault).message);                                     \
    } while (0)

void assert_contains(const char *text, const char *part);

/* A new folder for this program's files, removed when it exits. */
const char *scratch_folder(void);

/* The path of `name` in that folder. It stays valid. */
const char *scratch_path(const char *name);

/* The path of one of the public maps beside the checkout. Skips the test where they are absent. */
const char *public_map(const char *name);
