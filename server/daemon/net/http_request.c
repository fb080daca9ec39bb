#include "daemon/net/http_request.h"

#include "base/array.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <strings.h>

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

bool http_list_next(struct http_list *list, struct text *member) {
    while (!list->members.size && list->lines.size) {
        struct text line = text_cut(&list->lines, '\n');
        if (spells(text_cut(&line, ':'), list->name))
            list->members = trimmed(line);
    }
    if (!list->members.size)
        return false;
    *member = trimmed(text_cut(&list->members, ','));
    return true;
}

bool http_lists(const struct http_request *request, const char *name, const char *word) {
    struct http_list list = {name, .lines = request->headers};
    for (struct text member; http_list_next(&list, &member);)
        if (spells(member, word))
            return true;
    return false;
}

bool http_has_etag(const struct http_request *request, const char *etag) {
    struct http_list list = {"if-none-match", .lines = request->headers};
    for (struct text member; http_list_next(&list, &member);) {
        text_skip(&member, "W/"); /* a proxy that compresses makes a tag weak */
        if (text_is(member, etag) || text_is(member, "*"))
            return true;
    }
    return false;
}

/* A line may end in a line feed alone, as RFC 9112 allows. */
static struct text next_line(struct text *head) {
    struct text line = text_cut(head, '\n');
    line.size -= line.size && line.bytes[line.size - 1] == '\r';
    return line;
}

static bool has_control_characters(struct text head) {
    while (head.size) {
        struct text line = next_line(&head);
        for (size_t i = 0; i < line.size; i++)
            if (((unsigned char)line.bytes[i] < ' ' && line.bytes[i] != '\t') ||
                line.bytes[i] == 0x7f)
                return true;
    }
    return false;
}

static const char *parse_header(struct text line, struct http_request *request) {
    const struct {
        const char *name;
        struct text *value;
    } singles[] = {
        {"host", &request->host},
        {"origin", &request->origin},
        {"authorization", &request->bearer},
        {"sec-websocket-key", &request->websocket_key},
    };
    size_t length = line.size;
    struct text name = text_cut(&line, ':'), value = trimmed(line);
    if (!name.size || name.size == length || trimmed(name).size != name.size)
        return "A header line is not NAME: VALUE.\n";
    request->has_body |= spells(name, "transfer-encoding") ||
                         (spells(name, "content-length") && !text_is(value, "0"));
    for (size_t i = 0; i < COUNT_OF(singles); i++) {
        if (!spells(name, singles[i].name))
            continue;
        if (singles[i].value->bytes) /* a proxy may have read the other copy */
            return "Host, Origin, Authorization and Sec-WebSocket-Key may each come once.\n";
        *singles[i].value = value;
    }
    return NULL;
}

/* In an absolute target, which is what a proxy gets, the host takes the place of Host. */
static void parse_target(struct text target, struct http_request *request) {
    request->path = text_cut(&target, '?');
    request->query = target;

    struct text rest = request->path, scheme = text_cut(&rest, ':');
    if (!(spells(scheme, "http") || spells(scheme, "https") || spells(scheme, "ws") ||
          spells(scheme, "wss")) ||
        !text_skip(&rest, "//"))
        return;
    struct text whole = rest;
    request->host = text_cut(&rest, '/');
    request->path = request->host.size == whole.size ? text_of("/")
                                                     : (struct text){rest.bytes - 1, rest.size + 1};
}

const char *http_parse(struct text head, struct http_request *request) {
    *request = (struct http_request){0};
    if (has_control_characters(head))
        return "This is not an HTTP request: it has a control character.\n";
    struct text line = next_line(&head);
    line = trimmed(line.size ? line : next_line(&head)); /* an empty line may come first */
    request->method = text_cut(&line, ' ');
    struct text target = text_cut(&line, ' ');
    request->is_version_1_0 = text_is(line, "HTTP/1.0");
    if (!request->is_version_1_0 && !text_is(line, "HTTP/1.1"))
        return "This is not an HTTP request of version 1.0 or 1.1.\n";

    request->headers = head;
    while ((line = next_line(&head)).size) {
        const char *wrong = parse_header(line, request);
        if (wrong)
            return wrong;
    }
    parse_target(target, request);
    bool is_bearer = spells(text_cut(&request->bearer, ' '), "bearer");
    request->bearer = is_bearer ? trimmed(request->bearer) : text_of("");
    return NULL;
}

/* The "host:port" of "scheme://host:port". */
static struct text authority_of(struct text origin) {
    text_cut(&origin, '/');
    text_cut(&origin, '/');
    return origin;
}

static bool is_numeric_or_localhost(struct text host) {
    bool bracketed = host.bytes[0] == '[';
    if (bracketed)
        text_cut(&host, '[');
    struct text name = text_cut(&host, bracketed ? ']' : ':');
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
