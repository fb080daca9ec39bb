/* The part of the `replies` fuzzer for the calls that read a map's data. */
#pragma once

#include "base/text.h"

#include <isobake/client.h>

/* Makes the call that the word names, and walks all of its result. False if it names none. */
bool call_for_data(isobake_client *client, struct text word, isobake_status *status);
