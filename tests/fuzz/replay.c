/* Runs a fuzz target on the files that it is given, without libFuzzer. */
#include "fuzz/fuzz.h"
#include "support/daemon.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: %s INPUT...\n", argv[0]);
        return 2;
    }
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "%s\n", argv[i]);
        size_t size;
        char *terminated = file_contents(argv[i], &size);
        uint8_t *input = fuzz_copy((struct text){terminated, size});
        free(terminated);
        LLVMFuzzerTestOneInput(input, size);
        free(input);
    }
    return 0;
}
