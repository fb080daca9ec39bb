/* Settings of the process that make many clients cheap. Each may fail, and then costs only speed.
 */
#pragma once

/* Call both on the pacing thread: nng's threads, which start in between, inherit from it. */
void tune_before_connecting(void);
void tune_after_connecting(void);
