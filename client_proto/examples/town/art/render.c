#include "render.h"

#include "../layout.h"
#include "ray.h"

#define TO_EYE unit(V(1, 1, (double)TILE_H / PIXELS_PER_Z))
#define TO_SUN unit(V(0.12, 0.62, 0.78))

enum { SAMPLES = 4 };

/* The point of the ground that is drawn at this offset from the origin. */
static vec ground_at(double x, double y) {
    return V(y / TILE_H + x / TILE_W, y / TILE_H - x / TILE_W, 0);
}

static struct ray ray_at(double x, double y) {
    return (struct ray){add(ground_at(x, y), scale(TO_EYE, 20)), scale(TO_EYE, -1)};
}

static bool sun_reaches(const struct model *model, vec at) {
    struct ray ray = {at, TO_SUN};
    for (const struct solid *it = model->solids; it < model->solids + model->count; it++)
        if (ray_nears(ray, it, 0) && !it->material.glows &&
            ray_hits(ray, it, &(struct hit){.distance = INFINITY}))
            return false;
    return true;
}

static vec shade(const struct model *model, const struct solid *solid, vec at, vec normal) {
    const struct material *material = &solid->material;
    double tone = 1 + material->variety * (2 * hash((int)(solid - model->solids), 0, 8) - 1);
    vec color = scale(rgb(material->color),
                      material->texture ? tone * material->texture(at, normal) : tone);
    if (material->glows)
        return color;
    double sun = fmax(dot(normal, TO_SUN), 0);
    if (sun > 0 && !sun_reaches(model, add(at, scale(normal, 0.004))))
        sun *= 0.25;
    vec sky = scale(V(0.6, 0.63, 0.74), 0.88 + 0.2 * normal.z);
    color = mul(color, add(sky, scale(V(0.62, 0.56, 0.4), sun)));
    if (model->outlined)
        color = scale(color, 0.55 + 0.55 * smoothstep(0, 0.6, dot(normal, TO_EYE)));
    double glint = material->shine * smoothstep(0.85, 1, dot(normal, unit(add(TO_SUN, TO_EYE))));
    return add(color, V(glint, glint, glint));
}

static struct color shadow_at(const struct model *model, double x, double y) {
    vec at = ground_at(x, y);
    double strength =
        model->shadow > 0 ? smoothstep(model->shadow, model->shadow / 3, sqrt(dot(at, at))) : 0;
    return (struct color){rgb(0x0c1420), 0.42 * strength};
}

static struct color render_pixel(const struct model *model, double x, double y) {
    static const double offsets[SAMPLES][2] = {
        {-0.125, -0.375}, {0.375, -0.125}, {0.125, 0.375}, {-0.375, 0.125}};
    const struct solid *near[MAX_SOLIDS];
    int near_count = 0, covered = 0;
    struct ray middle = ray_at(x, y);
    for (int i = 0; i < model->count; i++)
        if (ray_nears(middle, &model->solids[i], 0.01))
            near[near_count++] = &model->solids[i];

    vec sum = {0};
    for (int sample = 0; near_count && sample < SAMPLES; sample++) {
        struct ray ray = ray_at(x + offsets[sample][0], y + offsets[sample][1]);
        struct hit hit = {.distance = INFINITY};
        const struct solid *front = NULL;
        for (int i = 0; i < near_count; i++)
            if (ray_hits(ray, near[i], &hit))
                front = near[i];
        if (front) {
            vec at = add(ray.from, scale(ray.along, hit.distance));
            sum = add(sum, shade(model, front, at, hit.normal));
            covered++;
        }
    }
    struct color ink = {scale(sum, covered ? 1.0 / covered : 0), (double)covered / SAMPLES};
    return blend(shadow_at(model, x, y), ink);
}

void render(const struct model *model, struct canvas *canvas, int frame, int foot) {
    for (int y = 0; y < canvas->frame_h; y++) {
        for (int x = 0; x < canvas->frame_w; x++) {
            struct color color = render_pixel(model, x + 0.5 - canvas->frame_w / 2.0,
                                              y + 0.5 - (canvas->frame_h - foot));
            if (color.alpha > 0)
                canvas_set(canvas, frame, x, y, color);
        }
    }
}
