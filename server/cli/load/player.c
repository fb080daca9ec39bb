#include "cli/load/player.h"

#include "base/clock.h"
#include "client/client_state.h"

/* Replies are timed as they arrive and read when the next frame is due, so that waiting costs no
 * wake-up. Only a player that has fallen behind looks more often. */
#define OVERDUE_POLL NS_PER_MS

static int64_t due_time(const struct player *player, const struct player_group *group,
                        int64_t frame) {
    return player->start + (int64_t)((double)frame * NS_PER_SECOND / group->fps);
}

static bool is_due(const struct player *player, const struct player_group *group, int64_t now) {
    return player->asked < group->frame_count && due_time(player, group, player->asked) <= now;
}

static bool is_counted(const struct player *player, const struct player_group *group) {
    return player->asked > group->first_counted;
}

static void record_latencies(struct player *player, struct player_group *group, int64_t time,
                             bool has_come) {
    for (; player->recorded < player->asked; player->recorded++) {
        if (player->recorded < group->first_counted)
            continue;
        int64_t latency = time - due_time(player, group, player->recorded);
        latency_histogram_add(&group->results->latency, latency);
        group->results->late += !has_come || latency > group->late_after;
    }
}

static bool is_sampled(const struct player *player, const struct player_group *group) {
    const struct verifier *verifier = group->verifier;
    return verifier && verifier->sampled == player && !verifier->served.has_arrived;
}

static void count_frame(struct player *player, struct player_group *group, int64_t time,
                        uint64_t bytes_before) {
    struct load_results *results = group->results;
    record_latencies(player, group, time, true);
    if (!is_counted(player, group))
        return;
    results->bytes += (int64_t)(player->client->traffic.bytes_received - bytes_before);
    results->replies++;
    results->blits += group->renders ? 1 : (int64_t)player->frame->blit_count;
    results->incomplete += !group->renders && !player->frame->complete;
}

static void collect_frame(struct player *player, struct player_group *group) {
    isobake_client *client = player->client;
    uint64_t bytes_before = client->traffic.bytes_received;
    isobake_status status = isobake_poll(client, player->frame_ticket);
    if (status == ISOBAKE_PENDING)
        return;
    player->frame_ticket.id = 0;
    if (status != ISOBAKE_OK) {
        load_results_add_error(group->results, status, isobake_message(client));
        if (is_sampled(player, group))
            verifier_take_failure(group->verifier);
        return;
    }
    count_frame(player, group, client->traffic.last_arrival, bytes_before);
    if (is_sampled(player, group))
        verifier_take(group->verifier, client, player->frame);
}

/* Walks on to the newest frame that is due. */
static isobake_view next_view(struct player *player, const struct player_group *group,
                              int64_t now) {
    for (; is_due(player, group, now); player->asked++)
        actor_advance(&player->actor, 1 / group->fps);
    isobake_view view = group->view;
    view.x = player->actor.position.x;
    view.y = player->actor.position.y;
    view.zoom = player->actor.zoom;
    return view;
}

static void update(struct player *player, struct player_group *group, int64_t now) {
    isobake_client *client = player->client;
    isobake_view view = next_view(player, group, now);
    uint64_t bytes_before = client->traffic.bytes_received;
    isobake_status status = isobake_update(client, &view, &player->frame);
    if (status != ISOBAKE_OK && status != ISOBAKE_PENDING)
        load_results_add_error(group->results, status, isobake_message(client));
    count_frame(player, group, clock_now(), bytes_before);
}

static void ask_for_frame(struct player *player, struct player_group *group, int64_t now) {
    isobake_client *client = player->client;
    isobake_view view = next_view(player, group, now);
    isobake_status status =
        group->renders ? isobake_render(client, &view, NULL, &player->frame_ticket)
                       : isobake_get_frame(client, &view, &player->frame, &player->frame_ticket);
    if (status != ISOBAKE_PENDING) {
        load_results_add_error(group->results, status, isobake_message(client));
    } else if (group->next_sampled == player) {
        group->next_sampled = NULL;
        verifier_begin(group->verifier, player, &view);
    }
}

static void collect_edit(struct player *player, struct player_group *group) {
    isobake_status status = isobake_poll(player->client, player->edit_ticket);
    if (status == ISOBAKE_PENDING)
        return;
    player->edit_ticket.id = 0;
    if (status == ISOBAKE_OK)
        group->results->edits += is_counted(player, group);
    else
        load_results_add_error(group->results, status, isobake_message(player->client));
}

static void send_edit(struct player *player, struct player_group *group) {
    struct actor *actor = &player->actor;
    isobake_edit edit = {sizeof edit, group->view.map, .changes = actor->changes,
                         .change_count = actor->change_count};
    isobake_status status = isobake_set_tiles(player->client, &edit, NULL, &player->edit_ticket);
    if (status != ISOBAKE_PENDING)
        load_results_add_error(group->results, status, isobake_message(player->client));
    actor->change_count = 0;
}

void player_step(struct player *player, struct player_group *group, int64_t now) {
    if (player->frame_ticket.id)
        collect_frame(player, group);
    if (player->edit_ticket.id)
        collect_edit(player, group);
    if (!player->frame_ticket.id && is_due(player, group, now)) {
        (group->updates ? update : ask_for_frame)(player, group, now);
        if (!player->edit_ticket.id && player->actor.change_count)
            send_edit(player, group);
    }
    if (player->asked < group->frame_count || player->frame_ticket.id || player->edit_ticket.id) {
        int64_t next = due_time(player, group, player->asked);
        player->wake_at = next > now ? next : now + OVERDUE_POLL;
    } else {
        player_give_up(player, group, now);
    }
}

void player_give_up(struct player *player, struct player_group *group, int64_t now) {
    if (player->frame_ticket.id)
        collect_frame(player, group);
    if (player->frame_ticket.id)
        load_results_add_error(group->results, ISOBAKE_TIMED_OUT,
                               "a frame had not come when the run ended");
    while (is_due(player, group, now))
        player->asked++;
    record_latencies(player, group, now, false);
    player->wake_at = NEVER;
}
