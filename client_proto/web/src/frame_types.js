// What a view takes besides its camera, and the frame that it composes. Fields of the protocol keep their names.

/** @import { Viewport } from "./projection.js" */
/** @import { Bitmap, Fields, Rect } from "./types.js" */
/** @import { Box } from "./scene/box.js" */
/** @import { Cuboid } from "./scene/cuboid.js" */
/** @import { Part } from "./scene/part_cache.js" */
/** @import { SortedItem } from "./scene/scenery_list.js" */

/** @typedef {[id: number | string, x: number, y: number] | ({ id: number | string } & Fields)} ViewMove */
/** @typedef {{ x: number, y: number, radius: number, color?: string }} LightSource */
/** @typedef {{ ambient?: string, sources?: LightSource[], blocked_by?: string }} Light */
/** @typedef {Rect & { cells: Uint8Array }} Fog Row by row: 0 is unseen, 1 remembered and 2 in sight. */
/** @typedef {Partial<Rect> & { layer?: string, color?: string, opacity?: number }} Tint */
/** @typedef {{ ids: (number | string)[], opacity?: number }} Reveal */

/** @typedef {{ x: number, y: number, w: number, d: number, base: number, height: number }} Solid */
/** @typedef {{ color: number, points: number[] }} Face Its colour has the bytes R, G, B, A, from the lowest up. */
/** @typedef {{ bitmap: Bitmap, source: Rect, target: Rect, world: Box, part: Part }} Blit */
/** @typedef {{ pixels: Uint8Array, w: number, h: number, target: Rect }} LightPicture */

/**
 * @typedef {object} ShownSprite It has a bitmap or else faces.
 * @property {number | string} id
 * @property {Rect} target On the screen.
 * @property {Box} world
 * @property {Solid} solid By which it was sorted.
 * @property {Bitmap} [bitmap]
 * @property {Rect} [source]
 * @property {number} color Premultiplied, to multiply the bitmap by.
 * @property {boolean} [flip]
 * @property {Face[]} [faces]
 * @property {number} tile That it shows, or 0.
 * @property {string} [layer] If it is of a sorted layer.
 * @property {boolean} [isActor]
 * @property {Part} [part] This and the rest are for the view's own use.
 * @property {SortedItem} [item]
 * @property {Cuboid} [cuboid]
 */

/** @typedef {{ w: number, h: number }} Page It stays the same object, so it can be the key of its texture. */
/** @typedef {Rect & { page: Page, pixels: Uint8Array }} Upload Premultiplied pixels for a part of a page. */
/**
 * @typedef {object} Batch
 * @property {Page} page
 * @property {"over" | "multiply"} blend
 * @property {number} count Of its quads. Each has four vertices, around it.
 * @property {Float32Array} vertices x, y, u and v of each.
 * @property {Uint8Array} colors R, G, B and A of each, premultiplied.
 */

/**
 * @typedef {object} ComposedFrame Draw `ground`, multiply by `groundTints` and `light`, and draw `sprites`.
 * @property {boolean} complete
 * @property {number} revision
 * @property {Viewport} viewport
 * @property {Blit[]} ground
 * @property {Face[]} groundTints
 * @property {LightPicture} [light]
 * @property {ShownSprite[]} sprites
 * @property {string[]} problems Why an actor, a move or a tint was left out.
 * @property {Upload[]} [uploads] With the option `quads`. Make these before drawing.
 * @property {Batch[]} [batches] With the option `quads`: the whole frame.
 */

/**
 * @typedef {object} LocalPick
 * @property {[x: number, y: number] | null} tile
 * @property {number | string | null} sprite
 * @property {{ layer: string, tile: number, cell: [x: number, y: number], object?: number } | null} art
 */

export {};
