#include "route.h"

#include "level.h"

enum { NEIGHBOURHOOD = 10 }; /* tiles that a search without detours may reach */

void route_cancel(struct route *route, isobake_client *client) {
    if (route->ticket.id)
        isobake_forget(client, route->ticket);
    route->ticket.id = 0;
    route->next = route->count = 0;
}

void route_ask(struct route *route, isobake_client *client, const char *map,
               const struct actor *walker, struct goal goal) {
    isobake_path_options options = {.size = sizeof options,
                                    .nearest = true,
                                    .heights = true,
                                    .has_from_z = true,
                                    .from_z = walker->cell_z,
                                    .has_to_z = goal.has_z,
                                    .to_z = goal.z};
    isobake_path_query query = {sizeof query,
                                map,
                                walker->cell,
                                goal.cell,
                                .max_nodes = goal.no_detour ? NEIGHBOURHOOD : 0,
                                .collision = &level_collision,
                                .options = &options};
    route_cancel(route, client);
    route->path = (isobake_path){sizeof route->path, route->cells, MAX_ROUTE,
                                 .elevations = route->elevations};
    if (isobake_get_path(client, &query, &route->path, &route->ticket) != ISOBAKE_PENDING)
        route->ticket.id = 0;
}

void route_receive(struct route *route, isobake_client *client, bool wait) {
    if (!route->ticket.id)
        return;
    isobake_status status = (wait ? isobake_wait : isobake_poll)(client, route->ticket);
    if (status != ISOBAKE_PENDING)
        route->ticket.id = 0;
    if (status == ISOBAKE_OK && route->path.found) {
        route->next = 1;
        route->count = route->path.count;
    }
}

bool route_is_over(const struct route *route) {
    return !route->ticket.id && route->next >= route->count;
}

bool route_follow(struct route *route, struct actor *walker, double tiles) {
    double left = actor_walk(walker, tiles);
    for (; left > 0 && route->next < route->count; route->next++) {
        walker->cell = route->cells[route->next];
        walker->cell_z = route->elevations[route->next];
        left = actor_walk(walker, left);
    }
    return left < tiles;
}
