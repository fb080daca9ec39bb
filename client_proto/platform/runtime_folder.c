#include "platform/runtime_folder.h"

#include <stdlib.h>

const char *session_runtime_folder(void) {
    return secure_getenv("XDG_RUNTIME_DIR");
}
