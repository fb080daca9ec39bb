#include "daemon/net/address.h"

#include "base/array.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const prefixes[] = {
    [SCHEME_IPC] = "ipc://", [SCHEME_TCP] = "tcp://", [SCHEME_WS] = "ws://"};

bool is_loopback(const struct sockaddr *socket) {
    const union socket_address *address = (const void *)socket;
    if (socket->sa_family == AF_INET)
        return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (socket->sa_family != AF_INET6)
        return false;
    const struct in6_addr *host = &address->v6.sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(host) ||
           (IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[12] == IN_LOOPBACKNET);
}

uint16_t port_of(const union socket_address *socket) {
    return ntohs(socket->any.sa_family == AF_INET ? socket->v4.sin_port : socket->v6.sin6_port);
}

void address_set_port(struct address *address, uint16_t port) {
    const char *prefix = prefixes[address->scheme];
    char host[INET6_ADDRSTRLEN];
    if (address->socket.any.sa_family == AF_INET) {
        address->socket.v4.sin_port = htons(port);
        inet_ntop(AF_INET, &address->socket.v4.sin_addr, host, sizeof host);
        snprintf(address->url, sizeof address->url, "%s%s:%u", prefix, host, port);
    } else {
        address->socket.v6.sin6_port = htons(port);
        inet_ntop(AF_INET6, &address->socket.v6.sin6_addr, host, sizeof host);
        snprintf(address->url, sizeof address->url, "%s[%s]:%u", prefix, host, port);
    }
}

struct address address_on_ipv6_loopback(const struct address *address) {
    struct address ipv6 = {.scheme = address->scheme,
                           .socket.v6 = {.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback},
                           .socket_size = sizeof ipv6.socket.v6};
    address_set_port(&ipv6, port_of(&address->socket));
    return ipv6;
}

static bool parse_path(struct address *address, const char *path, struct fault *fault) {
    struct sockaddr_un *local = &address->socket.local;
    size_t size = strlen(path);
    if (size == 0 || size >= sizeof local->sun_path)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a socket's path must be 1 to %zu bytes long",
                    sizeof local->sun_path - 1);
    local->sun_family = AF_UNIX;
    memcpy(local->sun_path, path, size);
    address->socket_size = sizeof *local;
    snprintf(address->url, sizeof address->url, "%s%s", prefixes[SCHEME_IPC], path);
    return true;
}

/* Of a name's addresses IPv4 is preferred, since more clients can reach it. */
static bool resolve(struct address *address, const char *host, struct fault *fault) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found;
    int error = getaddrinfo(host, NULL, &hints, &found);
    if (error)
        return FAIL(fault, ISOBAKE_IO_ERROR, "%s", gai_strerror(error));
    const struct addrinfo *best = found;
    while (best->ai_family != AF_INET && best->ai_next)
        best = best->ai_next;
    memcpy(&address->socket, best->ai_addr, best->ai_addrlen);
    address->socket_size = best->ai_addrlen;
    if (best->ai_family == AF_INET && is_loopback(best->ai_addr))
        for (const struct addrinfo *other = found; other; other = other->ai_next)
            if (other->ai_family == AF_INET6 && is_loopback(other->ai_addr))
                address->also_ipv6_loopback = true;
    freeaddrinfo(found);
    return true;
}

static bool parse_host_and_port(struct address *address, const char *text, struct fault *fault) {
    const char *colon = strrchr(text, ':');
    char *end = NULL;
    long port = colon && colon[1] >= '0' && colon[1] <= '9' ? strtol(colon + 1, &end, 10) : -1;
    if (port < 0 || port > UINT16_MAX || (*end && strcmp(end, "/") != 0))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "it must end with a port from 0 to 65535");

    int bracket = text[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * bracket, text + bracket);
    bool anywhere = !*host || !strcmp(host, "*");
    if (!resolve(address, anywhere ? "0.0.0.0" : host, fault))
        return false;
    address_set_port(address, (uint16_t)port);
    return true;
}

bool address_parse(struct address *address, const char *url, struct fault *fault) {
    memset(address, 0, sizeof *address);
    for (size_t scheme = 0; scheme < COUNT_OF(prefixes); scheme++) {
        size_t size = strlen(prefixes[scheme]);
        if (strncmp(url, prefixes[scheme], size) != 0)
            continue;
        address->scheme = (enum scheme)scheme;
        return scheme == SCHEME_IPC ? parse_path(address, url + size, fault)
                                    : parse_host_and_port(address, url + size, fault);
    }
    return FAIL(fault, ISOBAKE_BAD_REQUEST, "a URL must start with ipc://, tcp:// or ws://");
}
