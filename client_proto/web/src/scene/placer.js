// Puts what is held on the screen, as client_proto/scene/ground_blits.c and shown_sprites.c do.
import { clamp } from "../projection.js";
import { intersection, isEmpty, meets, mirrored, moved, nearest, rectOf } from "./box.js";
import { refuse } from "./checks.js";
import { WHITE, faded, multiply, premultiply } from "./color.js";
import { Cuboid } from "./cuboid.js";
import { fogHides } from "./fog.js";
import { frameAt } from "./scenery_list.js";
import { Terrain } from "./terrain.js";

/** @import { Blit, Fog, ShownSprite, Solid } from "../frame_types.js" */
/** @import { Viewport } from "../projection.js" */
/** @import { Grid, Rect } from "../types.js" */
/** @import { Box } from "./box.js" */
/** @import { HeldMap } from "./held_map.js" */
/** @import { Ground, Thing } from "./nearby.js" */
/** @import { Part } from "./part_cache.js" */
/** @import { HeldSprite } from "./sprite.js" */

/**
 * @typedef {{ world: Box, solid: Solid, part?: Part, source?: Rect, flip?: boolean, cuboid?: Cuboid }} Figure
 * A sprite on ground of height 0.
 */

/** @type {(part: Part) => Rect} */
const allOf = ({ w, h }) => ({ x: 0, y: 0, w, h });

/**
 * Stands art on a footprint. Its box is as tall as the art rises above the back corner, but a small
 * rise counts as none, so that floors stay flat.
 * @param {Grid} grid
 * @param {HeldSprite} sprite
 * @param {"centre" | "front" | "tile"} anchor
 * @param {Box} box From the anchor, as is `top`.
 * @param {number} top
 */
function stand({ tileWidth, tileHeight }, { x, y, w, d, z }, anchor, box, top) {
    const middle = (x - y + (w - d) / 2) * (tileWidth / 2), forward = (w + d) / (anchor === "centre" ? 2 : 1);
    const across = nearest(anchor === "tile" ? middle - tileWidth / 2 : middle);
    const down = nearest((x + y + forward) * (tileHeight / 2)) - z;
    const rise = nearest((x + y) * tileHeight / 2 - z) - (down + top);
    const height = 4 * rise > tileHeight ? rise : 0;
    return { world: moved(box, across, down), solid: { x, y, w, d, base: z, height } };
}

/** Places the ground and the sprites of one frame. */
export class Placer {
    #timeMs;
    #likelyGround;

    /**
     * @param {HeldMap} map
     * @param {Viewport} viewport
     * @param {number} timeMs
     * @param {number} cameraZ The best guess at the ground where no terrain is held.
     */
    constructor(map, viewport, timeMs, cameraZ) {
        this.map = map;
        this.viewport = viewport;
        this.terrain = new Terrain(map);
        this.world = viewport.world();
        this.#timeMs = timeMs;
        this.#likelyGround = Math.trunc(clamp(cameraZ, map.lowest, map.highest));
    }

    /**
     * @param {Box} world
     * @returns {Rect | undefined} Where it is on the screen, at least a pixel large.
     */
    place(world) {
        if (!meets(world, this.world)) return undefined;
        const { zoom, left, top, w: width, h: height } = this.viewport;
        const x = nearest(world.x0 * zoom) - left, y = nearest(world.y0 * zoom) - top;
        const w = Math.max(nearest(world.x1 * zoom) - left - x, 1), h = Math.max(nearest(world.y1 * zoom) - top - y, 1);
        return x < width && y < height && x + w > 0 && y + h > 0 ? { x, y, w, h } : undefined;
    }

    /**
     * The baked ground, and then the animated tiles and what lies over them.
     * @param {Ground[]} grounds
     * @returns {Blit[]}
     */
    groundBlits(grounds) {
        /** @type {Blit[]} */
        const blits = [];
        /** @type {(part: Part | undefined, source: Rect, world: Box) => void} */
        const add = (part, source, world) => {
            const target = this.place(world);
            if (target && part?.bitmap) blits.push({ bitmap: part.bitmap, part, source, target, world });
        };
        const seen = grounds.filter(({ box }) => meets(box, this.world));
        for (const { part, source, box } of seen) add(part, source, box);
        for (const ground of seen) {
            for (const item of ground.list?.overlay ?? []) {
                const frame = frameAt(item.animation, this.#timeMs);
                const all = moved(frame.box, ground.x + item.x, ground.y + item.y);
                if (!meets(all, this.world)) continue;
                const box = intersection(all, intersection(moved(item.square, ground.x, ground.y), ground.box));
                add(this.map.cache.useImage(frame.stamp, frame.box), rectOf(moved(box, -all.x0, -all.y0)), box);
            }
        }
        return blits;
    }

    /**
     * @param {Thing} thing
     * @returns {ShownSprite | undefined}
     */
    showThing({ item, x, y, reach }) {
        if (!meets(reach, this.world)) return undefined;
        const { stamp, box } = frameAt(item.animation, this.#timeMs);
        const part = this.map.cache.useImage(stamp, box), world = moved(box, x, y), target = this.place(world);
        if (!target || !part?.bitmap) return undefined;
        const { id, tile, solid } = item, layer = this.map.layers[item.layer]?.name;
        const source = allOf(part);
        return { id, layer, tile, bitmap: part.bitmap, part, source, target, world, solid, color: WHITE, item };
    }

    /**
     * Throws if it shows what the map lacks.
     * @param {HeldSprite} sprite
     * @param {Fog | undefined} fog
     * @returns {ShownSprite | undefined}
     */
    showSprite(sprite, fog) {
        const style = faded(sprite.tint, sprite.opacity);
        if (sprite.isHidden || !(style >>> 24) || (fog && !sprite.isScenery && fogHides(fog, sprite))) return undefined;
        const figure = this.#figureOf(sprite);
        if (!figure || isEmpty(figure.world)) return undefined;
        const ground = sprite.ground ?? this.groundUnder(figure.solid, figure.world);
        if (ground === undefined) return undefined;
        const { solid, part, source, flip, cuboid } = figure;
        const world = moved(figure.world, 0, -ground), target = this.place(world);
        if (!target) return undefined;
        if (!cuboid && !part?.bitmap) {
            this.map.wants.images.add(sprite.image);
            return undefined;
        }
        solid.base += ground;
        const { id, tile } = sprite, color = cuboid ? multiply(sprite.color, style) : premultiply(style);
        return { id, tile, bitmap: part?.bitmap, part, source, target, world, solid, color, flip, cuboid };
    }

    /**
     * @param {Solid} footprint
     * @param {Box} world What it covers at height 0.
     * @returns {number | undefined} Undefined if it cannot be on the screen, and then no terrain is asked for.
     */
    groundUnder(footprint, world) {
        const { terrain, map: { lowest, highest } } = this;
        if (terrain.isFlat) return 0;
        const reach = { ...world, y0: world.y0 - Math.max(highest, 0), y1: world.y1 - Math.min(lowest, 0) };
        if (!meets(reach, this.world)) return undefined;
        terrain.missed = false;
        const ground = terrain.elevationUnder(footprint);
        return terrain.missed ? this.#likelyGround : ground;
    }

    /**
     * @param {HeldSprite} sprite
     * @returns {Figure | undefined}
     */
    #figureOf(sprite) {
        const { grid, sheets, cache } = this.map;
        if (sprite.image) {
            const sheet = sheets.get(sprite.image) ?? refuse(`the map has no image '${sprite.image}'`);
            const { source, box, top, flip } = sheet.show(sprite, this.#timeMs);
            const { world, solid } = stand(grid, sprite, sheet.anchor ? "centre" : "front", box, top);
            return { world, solid, part: cache.useImage(sheet.stamp, sheet.ink), source: rectOf(source), flip };
        }
        if (sprite.tile) {
            const art = this.map.tileArt(sprite.tile), { flip } = sprite;
            if (art === null) refuse(`the map has no tile ${sprite.tile}`);
            if (!art) return undefined;
            const { stamp, box } = frameAt(art, this.#timeMs), part = cache.useImage(stamp, box);
            const shown = flip ? mirrored(box, grid.tileWidth) : box;
            const { world, solid } = stand(grid, sprite, "tile", shown, art.reach.y0);
            return part?.bitmap && { world, solid, part, source: allOf(part), flip };
        }
        const { x, y, w, d, z: base, height } = sprite;
        const solid = { x, y, w, d, base, height }, cuboid = new Cuboid(grid, solid);
        return { world: cuboid.world, solid, cuboid };
    }
}
