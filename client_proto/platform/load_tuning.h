/* Settings of the process that make the many clients of `isobake load` cheap. Each may fail, which
 * costs only speed. */
#pragma once

/* Call both on the thread that sends the requests. nng starts its threads in between, and they
 * inherit that thread's scheduling policy. */
void tune_before_connecting(void);
void tune_after_connecting(void);
