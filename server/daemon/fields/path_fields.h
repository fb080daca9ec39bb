/* The fields that say what blocks a walker, which `path` and `get_costs` share. */
#pragma once

#include "daemon/rpc/call.h"
#include "engine/map/path_rules.h"

enum { MAX_COLLISION_TILES = 1 << 16 };

bool decode_path_rules(struct call *call, struct path_rule_request *rules);
