/* Takes the place of client_socket.c, without sockets or threads. Every request is checked, and
 * answered at once with the current reply. */
#pragma once

#include "base/text.h"

/* Makes the next message of the input the current reply. False at the end. */
bool scripted_socket_next(struct text *input, struct text *word);
