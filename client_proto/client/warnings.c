#include "client/warnings.h"

#include "client/text_hash.h"

#include <stdarg.h>
#include <stdio.h>

void warnings_add(const struct warnings *warnings, const char *format, ...) {
    char message[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* Parts of it come from the daemon, and must not forge a line or steer a terminal. */
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    if (warnings->handler)
        warnings->handler(warnings->context, message);
    else
        fprintf(stderr, "isobake: warning: %s\n", message);
}

static bool is_new(struct warnings *warnings, struct text key) {
    uint64_t hash = hash_short_text(0, key.bytes, key.size);
    for (size_t i = 0; i < warnings->ignored_key_count; i++)
        if (warnings->ignored_keys[i] == hash)
            return false;
    if (warnings->ignored_key_count == MAX_IGNORED_KEYS)
        return false;
    warnings->ignored_keys[warnings->ignored_key_count++] = hash;
    return true;
}

void warn_of_ignored_keys(struct warnings *warnings, const wire_value *reply) {
    const wire_value *ignored = wire_find(reply, "ignored");
    struct wire_list keys;
    struct text key;
    struct fault unused;
    if (!ignored || !wire_as_list(ignored, "ignored", &keys, &unused))
        return;
    for (size_t i = 0; i < keys.count; i++)
        if (wire_as_text(&keys.items[i], "a key", &key, &unused) && is_new(warnings, key))
            warnings_add(warnings, "the daemon ignored the key '%.*s'", TEXT_ARG(key));
}
