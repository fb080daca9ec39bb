#pragma once

#include "base/fault.h"

enum { TOKEN_MAX_BYTES = 1024 };

/* Reads a file that holds one token, with or without white space around it. */
bool token_file_read(const char *path, char token[TOKEN_MAX_BYTES + 1], struct fault *fault);
