#include "scene.h"

#include <SDL.h>
#include <math.h>
#include <stdlib.h>

enum { DAWN_MS = 1200, ROOF_MS = 300, CORPSE_MS = 4000, CORPSE_FADE_MS = 1000 };

static const isobake_sprite_id hero_id = {.number = HERO_ID};

static double approach(double value, bool up, double step) {
    return up ? fmin(value + step, 1) : fmax(value - step, 0);
}

/* All three are "#rrggbbaa". */
static void mix_colors(char *out, const char *from, const char *to, double share) {
    unsigned long a = strtoul(from + 1, NULL, 16), b = strtoul(to + 1, NULL, 16), sum = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        double mixed =
            (double)(a >> shift & 255) * (1 - share) + (double)(b >> shift & 255) * share;
        sum |= (unsigned long)lround(mixed) << shift;
    }
    SDL_snprintf(out, ISOBAKE_COLOR_BYTES, "#%08lx", sum);
}

/* The library culls them, so all are listed. The fallen fade away. */
static void add_actors(struct scene *scene, const struct world *world) {
    size_t count = 0;
    scene->actors[count++] = actor_sprite(&world->hero, HERO_ID, world->now_ms);
    for (int i = 0; i < world->level->enemy_count; i++) {
        const struct actor *enemy = &world->level->enemies[i].actor;
        int64_t left_ms = enemy->health ? CORPSE_MS : enemy->action_ms + CORPSE_MS - world->now_ms;
        if (left_ms > 0) {
            scene->actors[count] = actor_sprite(enemy, i + 1, world->now_ms);
            scene->actors[count++].opacity = fmin((double)left_ms / CORPSE_FADE_MS, 1);
        }
    }
    scene->view.actors = scene->actors;
    scene->view.actor_count = count;
}

static void mix_ambient(struct scene *scene, const struct world *world, int step_ms) {
    isobake_properties map = world->level->map->properties;
    char room[2][ISOBAKE_COLOR_BYTES];
    const char *night = isobake_property_color(map, "night", "#404060ff", room[0]);
    const char *day = isobake_property_color(map, "day", night, room[1]);
    scene->daylight = approach(scene->daylight, !world->night, (double)step_ms / DAWN_MS);
    mix_colors(scene->ambient, night, day, scene->daylight);
}

/* The torch flickers in colour, which costs no new shadows. Any object with a colour shines. */
static void add_light(struct scene *scene, const struct world *world) {
    isobake_light_source *sources = scene->sources;
    isobake_point at = world->hero.at;
    double seconds = (double)world->now_ms / 1000, flicker = sin(seconds * 11) * sin(seconds * 7);
    mix_colors(scene->colors[0], "#c88030ff", "#e8a048ff", 0.5 + flicker / 2);
    sources[0] = (isobake_light_source){sizeof *sources, at.x, at.y, 6, scene->colors[0]};

    size_t count = 1;
    const isobake_object *it = world->level->objects->first;
    for (; it && count < ISOBAKE_MAX_LIGHTS; it = it->next) {
        const char *color =
            isobake_property_color(it->properties, "color", NULL, scene->colors[count]);
        double radius = isobake_property_number(it->properties, "radius", 5);
        if (color)
            sources[count++] = (isobake_light_source){sizeof *sources, it->x, it->y, radius, color};
    }
    scene->light = (isobake_light){sizeof scene->light, scene->ambient, sources, count, "walls"};
    scene->view.light = &scene->light;
}

/* The house that the hero is in loses its roof, and most of its two front walls. */
static void fade_roof(struct scene *scene, const struct world *world, int step_ms) {
    isobake_point at = world->hero.at;
    bool inside = false;
    object_for_each (house, world->level, "house") {
        if (at.x > house->x && at.x < house->x + house->w && at.y > house->y &&
            at.y < house->y + house->d) {
            scene->house = house;
            inside = true;
        }
    }
    scene->roof_fade = approach(scene->roof_fade, inside, (double)step_ms / ROOF_MS);
    if (scene->roof_fade == 0 || !first_of_class(world->level->objects->first, "house"))
        return;
    isobake_area cells = object_cells(scene->house);
    int32_t x = cells.x, y = cells.y, w = cells.w, h = cells.h;
    double roof = scene->roof_fade < 1 ? 1 - scene->roof_fade : ISOBAKE_ZERO;
    double wall = 1 - 0.7 * scene->roof_fade;
    isobake_tint *fades = scene->fades;
    fades[0] = (isobake_tint){sizeof *fades, "roofs", x, y, w, h, .opacity = roof};
    fades[1] = (isobake_tint){sizeof *fades, "walls", x + 1, y + h - 1, w - 1, 1, .opacity = wall};
    fades[2] = (isobake_tint){sizeof *fades, "walls", x + w - 1, y + 1, 1, h - 2, .opacity = wall};
    scene->view.tints = fades;
    scene->view.tint_count = SDL_arraysize(scene->fades);
}

void scene_update(struct scene *scene, const struct world *world, int width, int height,
                  int step_ms) {
    const struct actor *hero = &world->hero;
    scene->view = (isobake_view){sizeof scene->view,
                                 world->level->name,
                                 hero->at.x,
                                 hero->at.y,
                                 .z = hero->z + 40,
                                 .zoom = scene->zoom,
                                 .width = width,
                                 .height = height,
                                 .time_ms = (double)world->now_ms,
                                 .fog = isobake_explored_fog(world->level->explored),
                                 .reveal = &hero_id,
                                 .reveal_count = 1};
    add_actors(scene, world);
    mix_ambient(scene, world, step_ms);
    add_light(scene, world);
    fade_roof(scene, world, step_ms);
}
