#include "cli/load/player.h"

#include "base/clock.h"
#include "client/client.h"

/* Replies are timed as they arrive and read when the next frame is due, so that waiting costs no
 * wake-up. Only a player that has fallen behind looks more often. */
#define OVERDUE_POLL NS_PER_MS

static int64_t due_time(const struct player *player, const struct troupe *troupe, int64_t frame) {
    return player->start + (int64_t)((double)frame * NS_PER_SECOND / troupe->fps);
}

static bool is_due(const struct player *player, const struct troupe *troupe, int64_t now) {
    return player->asked < troupe->frame_count && due_time(player, troupe, player->asked) <= now;
}

static bool is_counted(const struct player *player, const struct troupe *troupe) {
    return player->asked > troupe->first_counted;
}

static void settle(struct player *player, struct troupe *troupe, int64_t time, bool has_come) {
    for (; player->settled < player->asked; player->settled++) {
        if (player->settled < troupe->first_counted)
            continue;
        int64_t latency = time - due_time(player, troupe, player->settled);
        histogram_add(&troupe->tally->latency, latency);
        troupe->tally->late += !has_come || latency > troupe->late_after;
    }
}

static bool is_sampled(const struct player *player, const struct troupe *troupe) {
    const struct verifier *verifier = troupe->verifier;
    return verifier && verifier->sampled == player && !verifier->served.has_arrived;
}

static void count_reply(const struct player *player, struct troupe *troupe) {
    struct tally *tally = troupe->tally;
    tally->replies++;
    tally->blits += troupe->renders ? 1 : (int64_t)player->frame->blit_count;
    tally->incomplete += !troupe->renders && !player->frame->complete;
}

static void collect_frame(struct player *player, struct troupe *troupe) {
    isobake_client *client = player->client;
    uint64_t bytes_before = client->traffic.bytes_received;
    isobake_status status = isobake_poll(client, player->frame_ticket);
    if (status == ISOBAKE_PENDING)
        return;
    player->frame_ticket.id = 0;
    if (status != ISOBAKE_OK) {
        tally_error(troupe->tally, status, isobake_message(client));
        if (is_sampled(player, troupe))
            verifier_take_failure(troupe->verifier);
        return;
    }
    settle(player, troupe, client->traffic.last_arrival, true);
    if (is_counted(player, troupe)) {
        count_reply(player, troupe);
        troupe->tally->bytes += (int64_t)(client->traffic.bytes_received - bytes_before);
    }
    if (is_sampled(player, troupe))
        verifier_take(troupe->verifier, client, player->frame);
}

static void ask_for_frame(struct player *player, struct troupe *troupe, int64_t now) {
    for (; is_due(player, troupe, now); player->asked++)
        actor_advance(&player->actor, 1 / troupe->fps);
    isobake_client *client = player->client;
    isobake_view view = troupe->view;
    view.x = player->actor.position.x;
    view.y = player->actor.position.y;
    view.zoom = player->actor.zoom;
    isobake_status status =
        troupe->renders ? isobake_render(client, &view, NULL, &player->frame_ticket)
                        : isobake_get_frame(client, &view, &player->frame, &player->frame_ticket);
    if (status != ISOBAKE_PENDING) {
        tally_error(troupe->tally, status, isobake_message(client));
    } else if (troupe->next_sampled == player) {
        troupe->next_sampled = NULL;
        verifier_begin(troupe->verifier, player, &view);
    }
}

static void collect_edit(struct player *player, struct troupe *troupe) {
    isobake_status status = isobake_poll(player->client, player->edit_ticket);
    if (status == ISOBAKE_PENDING)
        return;
    player->edit_ticket.id = 0;
    if (status == ISOBAKE_OK)
        troupe->tally->edits += is_counted(player, troupe);
    else
        tally_error(troupe->tally, status, isobake_message(player->client));
}

static void send_edit(struct player *player, struct troupe *troupe) {
    struct actor *actor = &player->actor;
    isobake_edit edit = {sizeof edit, troupe->view.map, .changes = actor->changes,
                         .change_count = actor->change_count};
    isobake_status status = isobake_set_tiles(player->client, &edit, NULL, &player->edit_ticket);
    if (status != ISOBAKE_PENDING)
        tally_error(troupe->tally, status, isobake_message(player->client));
    actor->change_count = 0;
}

void player_step(struct player *player, struct troupe *troupe, int64_t now) {
    if (player->frame_ticket.id)
        collect_frame(player, troupe);
    if (player->edit_ticket.id)
        collect_edit(player, troupe);
    if (!player->frame_ticket.id && is_due(player, troupe, now)) {
        ask_for_frame(player, troupe, now);
        if (!player->edit_ticket.id && player->actor.change_count)
            send_edit(player, troupe);
    }
    if (player->asked < troupe->frame_count || player->frame_ticket.id || player->edit_ticket.id) {
        int64_t next = due_time(player, troupe, player->asked);
        player->wake_at = next > now ? next : now + OVERDUE_POLL;
    } else {
        player_give_up(player, troupe, now);
    }
}

void player_give_up(struct player *player, struct troupe *troupe, int64_t now) {
    if (player->frame_ticket.id)
        collect_frame(player, troupe);
    if (player->frame_ticket.id)
        tally_error(troupe->tally, ISOBAKE_TIMED_OUT, "a frame had not come when the run ended");
    while (is_due(player, troupe, now))
        player->asked++;
    settle(player, troupe, now, false);
    player->wake_at = NEVER;
}
