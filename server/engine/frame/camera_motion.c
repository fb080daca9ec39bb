#include "engine/frame/camera_motion.h"

#include <math.h>

enum {
    LONGEST_STEP = CHUNK_SIZE, /* screen pixels in a frame; more is a jump */
    LONGEST_PAUSE_MS = 1000,
    STEPS_TO_TRUST = 2,
    /* In frames at the present speed: a turn in any direction, and carrying straight on. */
    FRAMES_AROUND = 4,
    FRAMES_AHEAD = 24,
    LEAST_MARGIN = 48,
    MOST_MARGIN = 256,
    MOST_LEAD = 768,
};

static struct box chunks_of(const struct viewport *viewport, struct box screen) {
    screen = box_moved(screen, viewport->left, viewport->top);
    return (struct box){viewport_chunk_at(viewport, screen.x0),
                        viewport_chunk_at(viewport, screen.y0),
                        viewport_chunk_at(viewport, screen.x1 - 1) + 1,
                        viewport_chunk_at(viewport, screen.y1 - 1) + 1};
}

static int64_t lead(double step) {
    int64_t distance = clamp64((int64_t)(fabs(step) * FRAMES_AHEAD), MOST_MARGIN, MOST_LEAD);
    return step == 0 ? 0 : step > 0 ? distance : -distance;
}

bool camera_motion_follow(struct camera_motion *motion, const struct view *view, uint64_t now_ms,
                          struct chunks_ahead *ahead) {
    const struct viewport *viewport = &view->viewport;
    double dx = (view->centre.x - motion->centre.x) * viewport->zoom;
    double dy = (view->centre.y - motion->centre.y) * viewport->zoom;
    double step = fmax(fabs(dx), fabs(dy));
    bool same_scene =
        viewport->w && motion->map_id == view->map_id && motion->level == viewport->level;
    if (same_scene && step == 0)
        return false;
    bool continues =
        same_scene && step <= LONGEST_STEP && now_ms - motion->moved_ms <= LONGEST_PAUSE_MS;
    *motion = (struct camera_motion){
        viewport->w ? view->map_id : 0, now_ms, viewport->level, view->centre,
        continues ? (unsigned)min64(motion->steps + 1, STEPS_TO_TRUST) : 0};
    if (motion->steps < STEPS_TO_TRUST)
        return false;

    int64_t margin = clamp64((int64_t)(step * FRAMES_AROUND), LEAST_MARGIN, MOST_MARGIN);
    struct box screen = {0, 0, viewport->w, viewport->h};
    struct box near = box_moved(screen, (int64_t)(2 * dx), (int64_t)(2 * dy));
    struct box around = {-margin, -margin, screen.x1 + margin, screen.y1 + margin};
    struct box soon = box_union(around, near);
    ahead->soon = chunks_of(viewport, soon);
    ahead->later = chunks_of(viewport, box_union(soon, box_moved(screen, lead(dx), lead(dy))));
    return true;
}
