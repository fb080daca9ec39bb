#include "cli/load/run.h"

#include "base/clock.h"
#include "base/hash.h"
#include "cli/load/monitor.h"
#include "cli/load/plain_socket.h"
#include "cli/load/player.h"
#include "cli/load/report.h"
#include "platform/load_tuning.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>

/* Clients are spread over a frame's time in this many groups, each of which costs one wake-up. */
enum { PHASES = 16 };

#define MONITOR_PERIOD (250 * NS_PER_MS)
#define CLOSING_TIME (5 * NS_PER_SECOND)
#define VERIFIER_POLL (2 * NS_PER_MS)

struct load_run {
    struct load_options *plan;
    struct monitor monitor;
    struct verifier verifier;
    struct player_group group;
    struct player *players;
    struct plain_network *network; /* null if the players connect through nng */
    int64_t samples;
    int64_t counted_from, next_monitoring, next_sample; /* times */
};

static bool discard_pixels(void *context, isobake_picture *picture) {
    (void)context, (void)picture;
    return true;
}

static bool needs_map_tiles(const struct load_options *plan) {
    for (size_t i = 0; i < plan->script_count; i++)
        for (size_t j = 0; j < plan->scripts[i].count; j++)
            if (plan->scripts[i].steps[j].kind == STEP_EDIT && !plan->scripts[i].steps[j].has_tile)
                return true;
    return false;
}

static bool open_verifier(struct load_run *run, struct fault *fault) {
    struct load_options *plan = run->plan;
    isobake_options options = {.shared_memory = plan->shared_memory};
    isobake_client *client = connection_open(&plan->connection, options, fault);
    run->group.verifier = &run->verifier;
    return client && verifier_init(&run->verifier, client, run->monitor.grid, plan->renders, fault);
}

static isobake_client *open_player(struct load_run *run, isobake_options options,
                                   struct fault *fault) {
    if (!run->network)
        return connection_open(&run->plan->connection, options, fault);
    struct client_socket *sock = plain_socket_create(run->network, fault);
    const isobake_client *monitor = run->monitor.client;
    options.url = monitor->url;
    options.token = monitor->token;
    options.timeout_ms = monitor->timeout_ms;
    return sock ? client_create_on(sock, &options, fault) : NULL;
}

static bool open_players(struct load_run *run, struct fault *fault) {
    struct load_options *plan = run->plan;
    isobake_options options = {.upload = plan->verifies ? verifier_upload : discard_pixels,
                               .context = &run->verifier,
                               .cache_bytes = (size_t)plan->cache_mb << 20,
                               .shared_memory = plan->shared_memory};
    if (plan->plain_sockets) {
        run->network = plain_network_create(run->monitor.client->url, fault);
        if (!run->network)
            return false;
    }
    run->players = calloc((size_t)plan->clients, sizeof *run->players);
    if (!run->players)
        return fail_no_memory(fault);
    for (int64_t i = 0; i < plan->clients; i++) {
        struct player *player = &run->players[i];
        actor_init(&player->actor, &plan->scripts[(size_t)i % plan->script_count],
                   &run->monitor.facts, hash_with((uint64_t)plan->seed, (uint64_t)i));
        player->client = open_player(run, options, fault);
        if (!player->client) {
            fault_prefix(fault, "client %" PRId64, i + 1);
            return false;
        }
    }
    return true;
}

static bool open_all(struct load_run *run, struct fault *fault) {
    struct load_options *plan = run->plan;
    run->monitor.client = connection_open(&plan->connection, (isobake_options){0}, fault);
    return run->monitor.client &&
           monitor_read_map(&run->monitor, plan->map, needs_map_tiles(plan), fault) &&
           (!plan->verifies || open_verifier(run, fault)) && open_players(run, fault);
}

/* Each client of a daemon that has hung takes a second to close, so the exit closes the rest. */
static void close_all(struct load_run *run) {
    int64_t deadline = clock_now() + CLOSING_TIME;
    for (int64_t i = 0; run->players && i < run->plan->clients && clock_now() < deadline; i++)
        isobake_client_destroy(run->players[i].client);
    free(run->players);
    plain_network_destroy(run->network);
    verifier_finish(&run->verifier);
    isobake_client_destroy(run->monitor.client);
}

static int64_t frames_to_ns(const struct load_run *run, double frames) {
    return (int64_t)(frames * NS_PER_SECOND / run->plan->fps);
}

static void schedule(struct load_run *run, int64_t start) {
    const struct load_options *plan = run->plan;
    struct player_group *group = &run->group;
    group->view = plan->view;
    group->view.map = run->monitor.map;
    group->view.without_sprites = plan->verifies; /* they may move between the two pictures */
    group->renders = plan->renders;
    group->updates = plan->updates;
    group->fps = plan->fps;
    group->late_after =
        plan->late_ms > 0 ? (int64_t)(plan->late_ms * NS_PER_MS) : frames_to_ns(run, 1);
    group->first_counted = llround(plan->warmup * plan->fps);
    group->frame_count = group->first_counted + max64(llround(plan->seconds * plan->fps), 1);
    run->counted_from = start + frames_to_ns(run, (double)group->first_counted);
    run->next_monitoring = run->counted_from;
    for (int64_t i = 0; i < plan->clients; i++) {
        struct player *player = &run->players[i];
        int64_t phase = i % PHASES * PHASES / min64(plan->clients, PHASES);
        player->start = player->wake_at = start + frames_to_ns(run, (double)phase / PHASES);
        /* They join one by one, over the first half of the warm-up. */
        player->asked = player->recorded = i * group->first_counted / 2 / plan->clients;
    }
}

/* Each of these does the work that is due, and returns the time of its next. */

static int64_t step_players(struct load_run *run, int64_t now) {
    int64_t wake_at = NEVER;
    for (struct player *player = run->players; player < run->players + run->plan->clients;
         player++) {
        if (player->wake_at <= now)
            player_step(player, &run->group, now);
        wake_at = min64(wake_at, player->wake_at);
    }
    return wake_at;
}

static int64_t step_verifier(struct load_run *run, int64_t now) {
    verifier_poll(&run->verifier, run->group.results);
    if (run->verifier.sampled)
        return now + VERIFIER_POLL;
    if (run->plan->verifies && !run->group.next_sampled && now >= run->next_sample) {
        run->group.next_sampled = &run->players[run->samples++ % run->plan->clients];
        run->next_sample = now + run->plan->verify_ms * NS_PER_MS;
    }
    return NEVER;
}

static int64_t step_monitor(struct load_run *run, int64_t now) {
    if (now >= run->next_monitoring) {
        monitor_update(&run->monitor, run->group.results, false);
        run->next_monitoring = now + MONITOR_PERIOD;
        if (run->plan->shows_progress)
            report_progress(run->group.results, (double)(now - run->counted_from) / NS_PER_SECOND);
    }
    return run->next_monitoring;
}

/* False if a signal came first. */
static bool sleep_until(const struct load_run *run, int64_t time, const sigset_t *signals) {
    if (run->network) {
        do
            plain_network_run(run->network, time);
        while (clock_now() < time);
    }
    struct timespec duration = clock_timespec(max64(time - clock_now(), 0));
    return sigtimedwait(signals, NULL, &duration) < 0;
}

/* Ends the schedule with the frame that is due now, and lets those on their way arrive. */
static void cut_short(struct load_run *run) {
    double seconds = (double)(clock_now() - run->players[0].start) / NS_PER_SECOND;
    run->group.frame_count = min64(run->group.frame_count, (int64_t)(seconds * run->plan->fps) + 1);
}

static int64_t last_moment(const struct load_run *run) {
    return run->players[0].start + frames_to_ns(run, (double)run->group.frame_count + 1) +
           run->monitor.client->timeout_ms * NS_PER_MS;
}

static void play(struct load_run *run, const sigset_t *signals) {
    int signals_taken = 0;
    for (int64_t now = clock_now(); now < last_moment(run) && signals_taken < 2;
         now = clock_now()) {
        int64_t wake_at = step_verifier(run, now);
        wake_at = min64(wake_at, step_players(run, now));
        if (wake_at == NEVER)
            return;
        if (!sleep_until(run, min64(wake_at, step_monitor(run, now)), signals)) {
            signals_taken++;
            cut_short(run);
        }
    }
    for (int64_t i = 0; i < run->plan->clients; i++)
        player_give_up(&run->players[i], &run->group, clock_now());
}

bool load_run(struct load_options *plan, struct load_results *results, struct fault *fault) {
    struct load_run run = {.plan = plan, .group.results = results};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL); /* before nng makes its threads */
    tune_before_connecting();
    bool ok = open_all(&run, fault);
    tune_after_connecting();
    if (ok) {
        if (plan->warmup == 0)
            monitor_update(&run.monitor, results, true);
        schedule(&run, clock_now());
        play(&run, &signals);
        monitor_update(&run.monitor, results, true);
        int64_t frames = max64(run.group.frame_count - run.group.first_counted, 0);
        results->seconds = (double)frames / plan->fps;
    }
    close_all(&run);
    return ok;
}
