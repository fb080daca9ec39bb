/* Where a listener listens. */
#pragma once

#include "base/fault.h"

#include <netinet/in.h>
#include <stdint.h>
#include <sys/un.h>

enum scheme { SCHEME_IPC, SCHEME_TCP, SCHEME_WS };

union socket_address {
    struct sockaddr any;
    struct sockaddr_un local;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

struct address {
    enum scheme scheme;
    union socket_address socket;
    socklen_t socket_size;
    char url[sizeof "ipc://" + sizeof(struct sockaddr_un)]; /* with a numeric host */
    bool also_ipv6_loopback; /* it is IPv4 loopback, and its name stands for ::1 as well */
};

/* Blocks while a host's name is resolved. */
bool address_parse(struct address *address, const char *url, struct fault *fault);

/* The same scheme and port on ::1. */
struct address address_on_ipv6_loopback(const struct address *address);

/* Also rewrites `url`. */
void address_set_port(struct address *address, uint16_t port);
uint16_t port_of(const union socket_address *socket);

bool is_loopback(const struct sockaddr *socket);
