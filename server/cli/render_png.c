/* Each worker takes the next band, prepares it alone, and waits for its turn to write it. So memory
 * holds one band for each worker, however large the picture is. */
#include "cli/render_png.h"

#include "base/array.h"
#include "cli/output_file.h"
#include "engine/codecs/png_writer.h"
#include "engine/raster/bake.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum {
    BAND_BYTES = 2 << 20,
    ALL_BANDS_BYTES = 16 << 20,
    PROGRESS_WIDTH = 40,
};

struct render {
    const struct render_job *job;
    int32_t w, h, band_rows;
    struct output_file file;
    sigset_t held_signals;

    uv_mutex_t lock;
    uv_cond_t turn_changed;
    int32_t rows_taken, rows_written;
    bool failed;
    struct fault *fault;

    /* These belong to the worker whose turn it is. */
    struct png_stream stream;
    int shown_percent;
};

struct band_worker {
    struct baker *baker;
    uint32_t *pixels;
    struct png_band band;
    const struct screen_sprite **figures; /* those in its band, from back to front */
    size_t figure_count, figure_capacity;
    struct fault fault;
};

/* Holds back the signals that would end the process. One that is ignored stays ignored. */
static void hold_signals(sigset_t *held, sigset_t *before) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigemptyset(held);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (!sigaction(endings[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(held, endings[i]);
    }
    pthread_sigmask(SIG_BLOCK, held, before);
}

static bool check_signals(const struct render *render, struct fault *fault) {
    sigset_t pending;
    sigemptyset(&pending);
    sigpending(&pending);
    sigandset(&pending, &pending, &render->held_signals);
    return sigisemptyset(&pending) || FAIL(fault, ISOBAKE_FAILED, "interrupted");
}

static void show_progress(struct render *render, int32_t rows) {
    int percent = (int)((int64_t)rows * 100 / render->h);
    if (!render->job->shows_progress || percent == render->shown_percent)
        return;
    char bar[PROGRESS_WIDTH + 1] = "";
    memset(bar, '#', (size_t)percent * PROGRESS_WIDTH / 100);
    fprintf(stderr, "\r[%-*s] %3d%%", PROGRESS_WIDTH, bar, percent);
    render->shown_percent = percent;
}

static bool find_figures(const struct draw_list *sprites, struct band_worker *worker,
                         struct box band) {
    worker->figure_count = 0;
    for (size_t place = 0; sprites && place < sprites->count; place++) {
        const struct screen_sprite *sprite = &draw_list_at(sprites, place)->sprite;
        if (!box_meets(sprite->box, band))
            continue;
        if (!ARRAY_RESERVE(worker->figures, worker->figure_capacity, worker->figure_count + 1))
            return fail_no_memory(&worker->fault);
        worker->figures[worker->figure_count++] = sprite;
    }
    return true;
}

static bool prepare_band(const struct render *render, struct band_worker *worker, int32_t top,
                         int32_t rows) {
    const struct render_job *job = render->job;
    const struct kernels *kernels = kernels_select();
    if (!find_figures(job->sprites, worker, (struct box){0, top, render->w, top + rows}))
        return false;
    for (int32_t x = 0; x < render->w; x += CHUNK_SIZE) {
        struct image part = {worker->pixels, (int32_t)min64(CHUNK_SIZE, render->w - x), rows,
                             CHUNK_SIZE};
        struct box box =
            box_moved((struct box){x, top, x + part.w, top + rows}, job->box.x0, job->box.y0);
        if (!bake_box(worker->baker, job->map, &job->params, box, worker->pixels, &worker->fault))
            return false;
        for (size_t i = 0; i < worker->figure_count; i++)
            screen_sprite_paint(worker->figures[i],
                                &(struct render_target){kernels, part, x, .top = top});
        png_band_put(&worker->band, x, &part);
    }
    return png_band_compress(&worker->band, rows) || fail_no_memory(&worker->fault);
}

static void stop(struct render *render, const struct fault *fault) {
    uv_mutex_lock(&render->lock);
    if (!render->failed)
        *render->fault = *fault;
    render->failed = true;
    uv_cond_broadcast(&render->turn_changed);
    uv_mutex_unlock(&render->lock);
}

/* How many rows from `*top` on are this worker's. None once all are taken. */
static int32_t take_band(struct render *render, int32_t *top) {
    uv_mutex_lock(&render->lock);
    *top = render->rows_taken;
    int32_t rows = render->failed ? 0 : (int32_t)min64(render->band_rows, render->h - *top);
    render->rows_taken += rows;
    uv_mutex_unlock(&render->lock);
    return rows;
}

static bool write_band(struct render *render, struct band_worker *worker, int32_t top,
                       int32_t rows) {
    uv_mutex_lock(&render->lock);
    while (!render->failed && render->rows_written != top)
        uv_cond_wait(&render->turn_changed, &render->lock);
    bool failed = render->failed;
    uv_mutex_unlock(&render->lock);
    if (failed || !check_signals(render, &worker->fault) ||
        !output_file_write(&render->file, worker->band.bytes, worker->band.size, &worker->fault))
        return false;
    png_stream_add(&render->stream, &worker->band);
    show_progress(render, top + rows);

    uv_mutex_lock(&render->lock);
    render->rows_written += rows;
    uv_cond_broadcast(&render->turn_changed);
    uv_mutex_unlock(&render->lock);
    return true;
}

static void work(void *context) {
    struct render *render = context;
    struct band_worker worker = {.baker = baker_create(),
                                 .pixels = aligned_alloc(CHUNK_ALIGNMENT, CHUNK_BYTES)};
    bool ok = (worker.baker && worker.pixels &&
               png_band_init(&worker.band, render->w, render->band_rows)) ||
              fail_no_memory(&worker.fault);
    for (int32_t top, rows; ok && (rows = take_band(render, &top));)
        ok = prepare_band(render, &worker, top, rows) && write_band(render, &worker, top, rows);
    if (!ok)
        stop(render, &worker.fault);
    png_band_finish(&worker.band);
    free(worker.figures);
    free(worker.pixels);
    baker_destroy(worker.baker);
}

/* This thread is one of the workers, so the picture is made even if no other can start. */
static bool write_bands(struct render *render) {
    if (uv_mutex_init(&render->lock))
        return fail_no_memory(render->fault);
    if (uv_cond_init(&render->turn_changed)) {
        uv_mutex_destroy(&render->lock);
        return fail_no_memory(render->fault);
    }
    uv_thread_t threads[RENDER_MAX_WORKERS];
    int64_t others = min64(render->job->workers, ceil_div(render->h, render->band_rows)) - 1;
    int started = 0;
    while (started < others && !uv_thread_create(&threads[started], work, render))
        started++;
    work(render);
    while (started)
        uv_thread_join(&threads[--started]);
    uv_cond_destroy(&render->turn_changed);
    uv_mutex_destroy(&render->lock);
    if (render->job->shows_progress)
        fputs("\r\033[K", stderr);
    return !render->failed;
}

static bool write_picture(struct render *render) {
    uint8_t head[PNG_HEAD_BYTES], tail[PNG_TAIL_BYTES];
    render->stream = png_stream_begin(render->w, render->h, head);
    if (!output_file_write(&render->file, head, sizeof head, render->fault) || !write_bands(render))
        return false;
    png_stream_end(&render->stream, tail);
    return output_file_write(&render->file, tail, sizeof tail, render->fault);
}

bool render_png(const struct render_job *job, struct fault *fault) {
    int64_t w = job->box.x1 - job->box.x0, h = job->box.y1 - job->box.y0;
    if (w > RENDER_MAX_SIDE || h > RENDER_MAX_SIDE)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "the picture would be %lldx%lld, and the limit is %d pixels a side: choose a "
                    "part with --rect",
                    (long long)w, (long long)h, RENDER_MAX_SIDE);
    int64_t band_bytes = min64(BAND_BYTES, ALL_BANDS_BYTES / job->workers);
    struct render render = {job,
                            (int32_t)w,
                            (int32_t)h,
                            (int32_t)clamp64(band_bytes / (w * 4), 1, CHUNK_SIZE),
                            .fault = fault,
                            .shown_percent = -1};
    sigset_t before;
    hold_signals(&render.held_signals, &before);
    /* A pipe leaves nothing to clean up, and may block for as long as its reader likes. */
    if (output_file_is_direct(job->path))
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    bool ok = output_file_open(&render.file, job->path, fault);
    if (ok && write_picture(&render)) {
        ok = output_file_commit(&render.file, fault);
    } else if (ok) {
        output_file_discard(&render.file);
        ok = false;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}
