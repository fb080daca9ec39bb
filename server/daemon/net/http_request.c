#include "daemon/net/http_request.h"

#include "base/array.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <strings.h>

/* Returns what stands before `separator`, or all there is, and moves `rest` past it. */
static struct text cut(struct text *rest, char separator) {
    const char *found = rest->size ? memchr(rest->bytes, separator, rest->size) : NULL;
    struct text before = *rest;
    if (!found) {
        rest->size = 0;
        return before;
    }
    before.size = (size_t)(found - rest->bytes);
    *rest = (struct text){found + 1, rest->size - before.size - 1};
    return before;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static struct text trimmed(struct text text) {
    while (text.size && is_blank(text.bytes[0]))
        text.bytes++, text.size--;
    while (text.size && is_blank(text.bytes[text.size - 1]))
        text.size--;
    return text;
}

static bool same_letters(struct text a, struct text b) {
    return a.size && a.size == b.size && !strncasecmp(a.bytes, b.bytes, a.size);
}

static bool spells(struct text text, const char *word) {
    return same_letters(text, text_of(word));
}

bool http_lists(struct text value, const char *word) {
    while (value.size)
        if (spells(trimmed(cut(&value, ',')), word))
            return true;
    return false;
}

/* Fails if a header that we read comes twice, since a proxy may have acted on the other value. */
static bool read_header(struct text line, struct http_request *request) {
    const struct {
        const char *name;
        struct text *value;
    } known[] = {
        {"host", &request->host},
        {"origin", &request->origin},
        {"authorization", &request->bearer},
        {"upgrade", &request->upgrade},
        {"sec-websocket-key", &request->websocket_key},
        {"sec-websocket-version", &request->websocket_version},
        {"sec-websocket-protocol", &request->websocket_protocols},
    };
    struct text name = cut(&line, ':');
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!spells(name, known[i].name))
            continue;
        if (known[i].value->size)
            return false;
        *known[i].value = trimmed(line);
    }
    return true;
}

bool http_parse(struct text head, struct http_request *request) {
    *request = (struct http_request){0};
    if (memchr(head.bytes, '\0', head.size))
        return false;
    struct text line = trimmed(cut(&head, '\n'));
    request->method = cut(&line, ' ');
    struct text target = cut(&line, ' ');
    request->path = cut(&target, '?');
    if (!text_is(line, "HTTP/1.1") && !text_is(line, "HTTP/1.0"))
        return false;

    while (head.size)
        if (!read_header(cut(&head, '\n'), request))
            return false;
    bool is_bearer = spells(cut(&request->bearer, ' '), "bearer");
    request->bearer = is_bearer ? trimmed(request->bearer) : text_of("");
    return true;
}

/* The "host:port" of "scheme://host:port". */
static struct text authority_of(struct text origin) {
    cut(&origin, '/');
    cut(&origin, '/');
    return origin;
}

static bool is_numeric_or_localhost(struct text host) {
    bool bracketed = host.bytes[0] == '[';
    if (bracketed)
        cut(&host, '[');
    struct text name = cut(&host, bracketed ? ']' : ':');
    char terminated[INET6_ADDRSTRLEN];
    struct in6_addr parsed;
    if (name.size >= sizeof terminated)
        return false;
    snprintf(terminated, sizeof terminated, "%.*s", (int)name.size, name.bytes);
    return spells(name, "localhost") ||
           inet_pton(bracketed ? AF_INET6 : AF_INET, terminated, &parsed) == 1;
}

bool http_host_is_trusted(const struct http_request *request, const struct net_site *site) {
    if (!request->host.size || is_numeric_or_localhost(request->host))
        return true;
    for (size_t i = 0; i < site->origin_count; i++) {
        struct text origin = text_of(site->origins[i]);
        if (text_is(origin, "*") || same_letters(request->host, authority_of(origin)))
            return true;
    }
    return false;
}

bool http_origin_is_listed(const struct http_request *request, const struct net_site *site) {
    for (size_t i = 0; i < site->origin_count; i++)
        if (!strcmp(site->origins[i], "*") || spells(request->origin, site->origins[i]))
            return true;
    return false;
}

bool http_origin_is_host(const struct http_request *request) {
    return same_letters(authority_of(request->origin), request->host);
}
