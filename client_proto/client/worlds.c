/* Maps that the daemon generates. */
#include "base/sized_struct.h"
#include "client/change_request.h"

/* The daemon has the defaults and the ranges, so a setting of 0 is left out and none is checked. */
static void put_setting(struct wire_writer *out, const char *name, double value) {
    if (value != 0)
        wire_put_double(out, name, value);
}

static void put_amount(struct wire_writer *out, const char *name, double value) {
    if (value == ISOBAKE_ZERO)
        wire_put_int(out, name, 0);
    else
        put_setting(out, name, value);
}

isobake_status isobake_generate_map(isobake_client *client, const isobake_world *world,
                                    int64_t *revision, isobake_ticket *ticket) {
    isobake_world known;
    struct fault *fault = &client->fault;
    if (!sized_read(&known, sizeof known, world, "world", fault) ||
        !request_check_array(known.palette, known.palette_count, "world.palette", fault))
        return fault->status;
    struct wire_writer *out = request_begin(client, "put_map");
    request_put_string(out, "map", known.name);
    wire_open_map(out, "generate");
    wire_put_int(out, "seed", known.seed);
    put_setting(out, "scale", known.scale);
    put_setting(out, "octaves", known.octaves);
    put_amount(out, "roughness", known.roughness);
    put_amount(out, "warp", known.warp);
    put_setting(out, "sea_level", known.sea_level);
    put_amount(out, "relief", known.relief);
    if (known.no_verdicts)
        wire_put_bool(out, "verdicts", false);
    wire_close(out);
    if (known.palette)
        request_put_palette(out, known.palette, known.palette_count);
    if (known.biome)
        wire_put_int(out, "biome", known.biome);
    return request_submit_change(client, known.if_revision, revision, ticket);
}
