// The shapes that cross the client's interface. Those from the wire keep the protocol's names.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ x: number, y: number, w: number, h: number }} Rect */
/** @typedef {{ tileWidth: number, tileHeight: number }} Grid */
/** @typedef {"connecting" | "online" | "offline" | "unauthorized" | "closed"} Status */
/** @typedef {Record<string, any>} Fields */
/** @typedef {{ ok: true, epoch: number } & Fields} Reply */
/** @typedef {Reply & { version: string, read_only: boolean, maps: string[], limits: Record<string, number> }} Hello */

/**
 * @typedef {object} ClientOptions
 * @property {string} [token] For a listener that asks for one.
 * @property {number} [timeoutMs] How long a call may take, waiting included. By default 30 seconds.
 * @property {boolean} [restore] False keeps no copy of changes, and sends none again after a restart.
 * @property {typeof WebSocket} [WebSocket] By default the platform's, and under Node that of `ws`.
 */

/**
 * @typedef {object} ViewOptions
 * @property {number} [budgetBytes] For all it holds; by default 64 MiB. What is on screen stays even beyond it.
 * @property {"rgba" | "png"} [format] By default `rgba` from this machine, and `png` from any other.
 * @property {(picture: Picture) => Bitmap | Promise<Bitmap>} [makeBitmap] Where there is no `createImageBitmap`.
 * @property {boolean} [quads] Whether `compose` gives quads on atlas pages, for WebGL. Pixels then travel as `rgba`.
 */

/**
 * Any object with these members is a camera. It shows the grid position `x`, `y`, raised by `z`
 * world pixels, at the centre of the canvas.
 * @typedef {{ x: number, y: number, z?: number, zoom?: number }} Viewpoint
 */

/** @typedef {{ tile: number, color: string, elevation?: number, cost?: number }} PaletteEntry */

/**
 * @typedef {object} TileGrid
 * @property {number} width
 * @property {number} height
 * @property {ArrayLike<number>} tiles Row by row, from 0, which is empty, to 255.
 * @property {PaletteEntry[]} [palette]
 * @property {number} [biome] A built-in palette, from 1.
 * @property {number[] | Uint8Array} [heights] At the corners of tiles, row by row.
 * @property {number} [height_scale] Pixels to a unit of height.
 * @property {number} [tile_width]
 * @property {number} [tile_height]
 */

/** @typedef {{ id: number | string, x: number, y: number, w?: number, d?: number, height?: number } & Fields} Sprite */

/** @typedef {{ format: string, pixels: Uint8Array, w: number, h: number }} Picture Raw pixels are premultiplied. */
/** @typedef {CanvasImageSource & { close?: () => void }} Bitmap */

/**
 * @typedef {object} Chunk
 * @property {number} level
 * @property {number} cx
 * @property {number} cy
 * @property {number} stamp
 * @property {boolean} [pending]
 * @property {boolean} [stand_in]
 * @property {Uint8Array} [pixels]
 */

/**
 * @typedef {object} FrameSprite A sprite as a frame lists it: an image, or flat faces in screen pixels.
 * @property {number | string} id
 * @property {number} x
 * @property {number} y
 * @property {number} w
 * @property {number} h
 * @property {[x: number, y: number, w: number, h: number]} world
 * @property {number} [stamp]
 * @property {{ color: string, points: number[] }[]} [faces]
 */

/** @typedef {FrameSprite} Figure Another name for it, which programs may import. */

/**
 * @typedef {object} Frame
 * @property {number} revision
 * @property {boolean} complete
 * @property {string} format
 * @property {number} tile_width
 * @property {number} tile_height
 * @property {Chunk[]} chunks
 * @property {FrameSprite[]} [sprites]
 * @property {(Picture & { stamp: number })[]} [images]
 * @property {[bx: number, by: number][]} [blocks]
 */

/**
 * @typedef {object} FrameReport
 * @property {Frame} frame The daemon's reply.
 * @property {number} latencyMs From asking to the reply.
 */

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */

export {};
