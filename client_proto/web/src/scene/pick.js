// What lies under a pixel of a frame, as the daemon's `pick` would answer it.
import { contains, moved } from "./box.js";
import { hasInk } from "./part_cache.js";
import { frameAt } from "./scenery_list.js";

/** @import { LocalPick, ShownSprite } from "../frame_types.js" */
/** @import { Point } from "../types.js" */
/** @import { Nearby } from "./nearby.js" */
/** @import { Placer } from "./placer.js" */

/** @typedef {{ placer: Placer, nearby: Nearby, sprites: ShownSprite[], timeMs: number }} Composed */

/** @type {(points: number[], x: number, y: number) => boolean} */
function isInside(points, x, y) {
    let inside = false;
    for (let i = 0, j = points.length - 2; i < points.length; j = i, i += 2) {
        // Each edge is measured from its upper end, so that two polygons which share it round
        // alike.
        const [upper, lower] = points[j + 1] < points[i + 1] ? [j, i] : [i, j];
        const top = points[upper + 1], bottom = points[lower + 1], run = points[lower] - points[upper];
        if (top <= y && y < bottom && (x - points[upper]) * (bottom - top) < run * (y - top)) inside = !inside;
    }
    return inside;
}

/** @type {(sprite: ShownSprite, x: number, y: number) => boolean} */
function covers({ target, source, part, faces = [], color, flip }, x, y) {
    const across = x - target.x, down = y - target.y;
    if (across < 0 || down < 0 || across >= target.w || down >= target.h || !(color >>> 24)) return false;
    if (!part || !source) return faces.some(({ points }) => isInside(points, x + 0.5, y + 0.5));
    const column = Math.floor(((flip ? target.w - 1 - across : across) + 0.5) * source.w / target.w);
    return hasInk(part, source.x + column, source.y + Math.floor((down + 0.5) * source.h / target.h));
}

/**
 * @param {Composed} frame
 * @param {Point} world
 */
function findBaked({ placer, nearby, timeMs }, world) {
    const ground = nearby.grounds.find(({ box }) => contains(box, world.x, world.y));
    if (!ground) return undefined;
    const x = world.x - ground.x, y = world.y - ground.y;
    return ground.list?.baked.findLast((item) => {
        const frame = frameAt(item.animation, timeMs), box = moved(frame.box, item.x, item.y);
        if (!contains(box, x, y) || !contains(item.square, x, y)) return false;
        const part = placer.map.cache.useImage(frame.stamp, box);
        return part && hasInk(part, x - box.x0, y - box.y0);
    });
}

/** @type {(frame: Composed, pixel: Point) => LocalPick} */
export function pickFrame(frame, { x, y }) {
    const { placer: { map, viewport, terrain }, sprites } = frame;
    if (!(x >= 0 && y >= 0 && x < viewport.w && y < viewport.h)) return { tile: null, sprite: null, art: null };
    const world = viewport.worldAt(x, y);
    const tile = !map.hasPalette || map.layers[0]?.shown ? terrain.hit(world.x, world.y) : null;
    const sprite = sprites.findLast((each) => covers(each, x, y));
    const item = sprites.findLast((each) => each.item && covers(each, x, y))?.item ?? findBaked(frame, world);
    /** @type {LocalPick["art"]} */
    let art = null;
    if (item) {
        art = { layer: map.layers[item.layer]?.name, tile: item.tile, cell: [...item.cell] };
        if (item.isObject) art.object = item.objectId;
    } else if (map.hasPalette && tile) {
        art = { layer: map.layers[0].name, tile: terrain.tileAt(...tile), cell: tile };
    }
    return { tile, sprite: sprite?.id ?? null, art };
}
