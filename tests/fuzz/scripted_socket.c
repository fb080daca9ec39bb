#include "fuzz/scripted_socket.h"

#include "client/client_socket.h"
#include "fuzz/fuzz.h"
#include "fuzz/messages.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { REGION_BYTES = 3 << 20, MAX_REPLY_BYTES = 16 << 10 };

static struct client_socket {
    struct fuzz_message reply;
    char text[MAX_REPLY_BYTES], region_path[64];
    struct wire_parser parser;
    int64_t clock;
} only_link;

static const char *region_path(void) {
    if (!*only_link.region_path) {
        int memory = memfd_create("region", MFD_CLOEXEC | MFD_ALLOW_SEALING);
        EXPECT(write(memory, "\7", 1) == 1 && ftruncate(memory, REGION_BYTES) == 0);
        EXPECT(fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) == 0);
        snprintf(only_link.region_path, sizeof only_link.region_path, "/proc/%d/fd/%d", getpid(),
                 memory);
    }
    return only_link.region_path;
}

/* Only this may name a descriptor, or a fuzzer would have the client open those of any process. */
static struct text with_region(struct text message) {
    if (fuzz_contains(message, "proc") || message.size > MAX_REPLY_BYTES / 2)
        return text_of("");
    if (!fuzz_contains(message, "\"MEMORY\""))
        return message;
    struct text before = fuzz_cut(&message, "\"MEMORY\"");
    snprintf(only_link.text, sizeof only_link.text, "%.*s\"%s\"%.*s", (int)before.size,
             before.bytes, region_path(), (int)message.size, message.bytes);
    return text_of(only_link.text);
}

bool scripted_socket_next(struct text *input, struct text *word) {
    free(only_link.reply.bytes);
    only_link.reply = (struct fuzz_message){0};
    while (input->size && !only_link.reply.bytes) {
        struct text message = with_region(fuzz_cut(input, MESSAGE_SEPARATOR));
        messages_next(&message, &only_link.reply);
    }
    *word = only_link.reply.word;
    return only_link.reply.bytes != NULL;
}

struct client_socket *client_socket_create(const char *url, int64_t deadline, struct fault *fault) {
    (void)url, (void)deadline, (void)fault;
    return &only_link;
}

void client_socket_destroy(struct client_socket *sock) {
    wire_parser_finish(&sock->parser);
    sock->parser = (struct wire_parser){0};
}

void client_socket_start(struct client_socket *sock, struct transaction *transaction) {
    expect_message(&sock->parser, transaction->bytes, transaction->size);
    EXPECT(nng_msg_alloc(&transaction->reply, sock->reply.size) == 0);
    if (sock->reply.size)
        memcpy(nng_msg_body(transaction->reply), sock->reply.bytes, sock->reply.size);
    transaction->ended = true;
    transaction->ended_at = ++sock->clock;
}

bool client_socket_await(struct client_socket *sock, struct transaction *transaction,
                         int64_t deadline) {
    (void)sock, (void)deadline;
    return transaction->ended;
}

bool client_socket_is_connected(const struct client_socket *sock) {
    (void)sock;
    return true;
}

void client_socket_drain(struct client_socket *sock) {
    (void)sock;
}

void client_socket_withdraw(struct client_socket *sock, struct transaction *transaction) {
    (void)sock, (void)transaction;
}

void client_socket_redial(struct client_socket *sock) {
    (void)sock;
}
