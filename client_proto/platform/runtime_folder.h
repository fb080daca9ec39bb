#pragma once

/* The folder that the user's session gives for sockets, or null. A program that runs with another
 * user's rights gets null, since it cannot trust its environment. */
const char *session_runtime_folder(void);
