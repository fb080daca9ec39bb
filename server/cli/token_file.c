#include "cli/token_file.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>

static struct text trimmed(struct text text) {
    while (text.size && isspace((unsigned char)text.bytes[0]))
        text = (struct text){text.bytes + 1, text.size - 1};
    while (text.size && isspace((unsigned char)text.bytes[text.size - 1]))
        text.size--;
    return text;
}

bool token_file_read(const char *path, char token[TOKEN_MAX_BYTES + 1], struct fault *fault) {
    char bytes[2 * TOKEN_MAX_BYTES];
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    bool ok = (file && !ferror(file)) ||
              FAIL(fault, ISOBAKE_IO_ERROR, "cannot read the token file %s: %m", path);
    if (file)
        fclose(file);
    if (!ok)
        return false;
    struct text text = trimmed((struct text){bytes, size});
    if (!text.size || text.size > TOKEN_MAX_BYTES || size == sizeof bytes ||
        text_valid_prefix(text) != text.size || memchr(text.bytes, 0, text.size))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "the token file %s must hold 1 to %d bytes of text",
                    path, TOKEN_MAX_BYTES);
    memcpy(token, text.bytes, text.size);
    token[text.size] = '\0';
    return true;
}
