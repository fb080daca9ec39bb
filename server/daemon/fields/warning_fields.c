#include "daemon/fields/warning_fields.h"

void encode_warnings(struct wire_writer *reply, const struct map_def *def) {
    wire_open_array(reply, "warnings");
    for (size_t i = 0; i < def->warning_count; i++) {
        wire_open_map(reply, NULL);
        wire_put_string(reply, "kind", def->warnings[i].kind);
        wire_put_string(reply, "message", def->warnings[i].message);
        wire_close(reply);
    }
    wire_close(reply);
    wire_put_int(reply, "warnings_omitted", (int64_t)def->warnings_omitted);
}
