// A view's light, fog, tints and fades: their checks, and all but the light itself. docs/light.md has the rules.
import { areaOf, boxAt, contains, intersection, meets, moved } from "./box.js";
import { GRID_LIMIT, inRange, listOf, refuse, whole } from "./checks.js";
import { WHITE, cssColor, faded, multiply, premultiply, readColor, readOpacity } from "./color.js";
import { Cuboid } from "./cuboid.js";

/** @import { Face, Fog, Light, Reveal, ShownSprite, Tint } from "../frame_types.js" */
/** @import { Fields } from "../types.js" */
/** @import { Box } from "./box.js" */
/** @import { Placer } from "./placer.js" */
/** @import { Layer } from "./scenery_reply.js" */

/** @typedef {{ x: number, y: number, radius: number, color: number }} Source */
/** @typedef {{ layer?: string, cells?: Box, color: number }} ReadTint Its alpha is the opacity. */
/** @typedef {ReturnType<typeof readEffects>} Effects */

const MAX_LIGHTS = 256;
const MAX_RADIUS = 4096;
const MAX_TINTS = 1024;
const MAX_REVEALED = 64;
const MAX_TINTED_CELLS = 16384;
const REVEAL_OPACITY = 0.35;

/** @type {(value: unknown, name: string) => number} */
const readCell = (value, name) => whole(value, name, -GRID_LIMIT, GRID_LIMIT);

/** @param {Light} light */
const readLight = ({ ambient = "#000000", sources = [], blocked_by: blockedBy }) => ({
    ambient: readColor(ambient, "light.ambient"),
    blockedBy,
    sources: listOf(sources, "light.sources", MAX_LIGHTS).map((source, i) => ({
        x: inRange(source?.x, `light.sources[${i}].x`, -GRID_LIMIT, GRID_LIMIT),
        y: inRange(source.y, `light.sources[${i}].y`, -GRID_LIMIT, GRID_LIMIT),
        radius: inRange(source.radius, `light.sources[${i}].radius`, 0, MAX_RADIUS),
        color: readColor(source.color ?? "#ffffff", `light.sources[${i}].color`),
    })),
});

/** @type {(fields: Fields | undefined, name: string) => void} */
function checkGridCells(fields, name) {
    if (fields?.tiled_cells) refuse(`${name}: a view takes the grid's cells, not tiled_cells`);
}

/** @type {(fog: Fog) => Fog} */
function readFog(fog) {
    checkGridCells(fog, "fog");
    const { x, y, w, h, cells } = fog;
    const size = whole(w, "fog.w") * whole(h, "fog.h");
    if (!(cells instanceof Uint8Array)) refuse("fog.cells must be a Uint8Array");
    if (cells.length !== size) refuse(`fog.cells has ${cells.length} bytes, but w times h is ${size}`);
    return { x: readCell(x, "fog.x"), y: readCell(y, "fog.y"), w, h, cells };
}

/** @type {(tint: Tint, index: number) => ReadTint} */
function readTint(tint, index) {
    const { layer, x, y, w = 1, h = 1, color = "#ffffff", opacity = 1 } = tint ?? {};
    const name = `tints[${index}]`, hasCells = (x ?? y) !== undefined;
    checkGridCells(tint, name);
    if (!layer && !hasCells) refuse(`${name} needs a layer, or cells, or both`);
    const cells = hasCells
        ? boxAt(readCell(x, `${name}.x`), readCell(y, `${name}.y`), whole(w, `${name}.w`, 1), whole(h, `${name}.h`, 1))
        : undefined;
    return { layer, cells, color: faded(readColor(color, `${name}.color`), readOpacity(opacity, `${name}.opacity`)) };
}

/** @param {{ light?: Light, fog?: Fog, tints: Tint[], reveal?: Reveal }} view */
export const readEffects = ({ light, fog, tints, reveal }) => ({
    light: light ? readLight(light) : undefined,
    fog: fog ? readFog(fog) : undefined,
    tints: listOf(tints, "tints", MAX_TINTS).map(readTint),
    revealed: listOf(reveal?.ids ?? [], "reveal.ids", MAX_REVEALED),
    revealOpacity: readOpacity(reveal?.opacity ?? REVEAL_OPACITY, "reveal.opacity"),
});

/**
 * Whether the layer, or a group that holds it, has the name.
 * @type {(layers: Layer[], index: number | undefined, name: string) => boolean}
 */
function isNamed(layers, index, name) {
    for (let layer; (layer = layers[index ?? -1]); index = layer.parent) if (layer.name === name) return true;
    return false;
}

/** @type {(layers: Layer[], name: string) => Layer[]} */
const layersNamed = (layers, name) => layers.filter((_, index) => isNamed(layers, index, name));

/** @type {(effects: Effects, layers: Layer[]) => boolean} */
export const hasShadows = ({ light }, layers) =>
    layers.some(({ kind, name }) => kind === "tiles" && name === light?.blockedBy);

/**
 * What `scenery` must be told. It names only layers that are known, since a wrong one would fail the request.
 * @type {(effects: Effects, layers: Layer[]) => Fields}
 */
export const effectFields = (effects, layers) => ({
    blocked_by: hasShadows(effects, layers) ? effects.light?.blockedBy : undefined,
    tints: effects.tints
        .filter(({ layer = "", cells }) =>
            !cells && layersNamed(layers, layer).some(({ kind, sorted }) => kind !== "group" && !sorted))
        .map(({ layer, color }) => ({ layer, color: cssColor(color).slice(0, 7), opacity: (color >>> 24) / 255 })),
});

/**
 * `color` is not premultiplied.
 * @type {(sprite: ShownSprite, color: number) => void}
 */
export function shade(sprite, color) {
    sprite.color = multiply(sprite.color, sprite.cuboid ? color : premultiply(color));
}

/** @type {(cells: Box, base: number, color: number, placer: Placer, faces: Face[]) => void} */
function addDiamonds(cells, base, color, placer, faces) {
    for (let y = cells.y0; y < cells.y1; y++) {
        for (let x = cells.x0; x < cells.x1; x++) {
            const solid = { x, y, w: 1, d: 1, base, height: 0 }, cuboid = new Cuboid(placer.map.grid, solid);
            const ground = placer.groundUnder(solid, cuboid.world);
            const target = ground !== undefined && placer.place(moved(cuboid.world, 0, -ground));
            if (target) faces.push(cuboid.faces(target, color)[0]);
        }
    }
}

/**
 * Colours the sorted layers' sprites, and gives the diamonds that multiply the ground.
 * @type {(tints: ReadTint[], sprites: ShownSprite[], placer: Placer, report: (problem: string) => void) => Face[]}
 */
export function applyTints(tints, sprites, placer, report) {
    const { layers, sortedBaked } = placer.map;
    /** @type {Face[]} */
    const faces = [];
    let room = MAX_TINTED_CELLS;
    for (const [index, { layer, cells, color }] of tints.entries()) {
        const named = layer ? layersNamed(layers, layer) : [], opaque = (color | 0xff000000) >>> 0;
        const baked = named.findLast((each) => each.kind === "tiles" && each.shown && (!each.sorted || sortedBaked));
        const tintsGround = cells && opaque !== WHITE && (!layer || baked);
        if (layer && !named.length) {
            report(`tints[${index}]: the map has no layer '${layer}'`);
        } else if (cells && color !== opaque && named.some(({ kind, sorted }) => kind === "tiles" && !sorted)) {
            report(`tints[${index}]: layer '${layer}' is baked: sort it to fade single cells`);
        } else if (tintsGround && areaOf(cells) > room) {
            report(`tints[${index}]: a view may tint ${MAX_TINTED_CELLS} cells of the ground`);
        } else {
            if (tintsGround) addDiamonds(cells, baked?.elevation ?? 0, opaque, placer, faces);
            if (tintsGround) room -= areaOf(cells);
            for (const sprite of sprites) {
                const { item, solid: { x, y, w, d } } = sprite;
                const isMeant = item && (!cells || contains(cells, x + w / 2, y + d / 2));
                if (isMeant && (!layer || isNamed(layers, item.layer, layer))) shade(sprite, color);
            }
        }
    }
    return faces;
}

/**
 * Only the middle of the revealed sprite counts, and covering a third of that is enough to fade in full.
 * @type {(revealed: ShownSprite, cover: ShownSprite, opacity: number) => number}
 */
function opacityOver({ world: { x0, y0, x1, y1 }, solid }, cover, opacity) {
    const side = (x1 - x0) >> 2, core = { x0: x0 + side, y0, x1: x1 - side, y1: y1 - ((y1 - y0) >> 2) };
    const covered = 3 * areaOf(intersection(core, cover.world)), all = areaOf(core);
    if (!covered || cover.solid.base + cover.solid.height <= solid.base) return 255;
    return covered >= all ? opacity : 255 - Math.floor((255 - opacity) * covered / all);
}

/** @type {(effects: Effects, sprites: ShownSprite[]) => void} */
export function fadeWhatHides({ revealed, revealOpacity }, sprites) {
    const behind = [];
    for (const sprite of sprites) {
        if (!sprite.item && revealed.includes(sprite.id)) {
            if (behind.length < MAX_REVEALED) behind.push(sprite);
        } else if (!sprite.isActor) {
            let opacity = 255;
            for (const each of behind) {
                if (!meets(each.world, sprite.world)) continue;
                opacity = Math.min(opacity, opacityOver(each, sprite, revealOpacity));
            }
            shade(sprite, faded(WHITE, opacity));
        }
    }
}
