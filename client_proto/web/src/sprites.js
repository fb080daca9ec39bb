// Draws the last frame's sprites. They are placed from their world boxes, as the camera may have moved since.

/** @import { BitmapCache } from "./bitmap_cache.js" */
/** @import { Viewport } from "./projection.js" */
/** @import { Context, FrameSprite, Rect } from "./types.js" */

/**
 * @param {Viewport} viewport
 * @param {FrameSprite} sprite
 * @returns {Rect}
 */
function place({ zoom, left, top }, { world: [x, y, w, h] }) {
    const edge = (/** @type {number} */ world) => Math.floor(world * zoom + 0.5);
    return {
        x: edge(x) - left,
        y: edge(y) - top,
        w: Math.max(edge(x + w) - edge(x), 1),
        h: Math.max(edge(y + h) - edge(y), 1),
    };
}

/**
 * @param {Context} context
 * @param {FrameSprite} sprite
 * @param {Rect} box
 */
function fillFaces(context, sprite, box) {
    const across = box.w / sprite.w;
    const down = box.h / sprite.h;
    for (const { color, points } of sprite.faces ?? []) {
        context.fillStyle = color;
        context.beginPath();
        for (let i = 0; i < points.length; i += 2) {
            context.lineTo(box.x + (points[i] - sprite.x) * across, box.y + (points[i + 1] - sprite.y) * down);
        }
        context.fill();
    }
}

/**
 * @param {Context} context
 * @param {Viewport} viewport
 * @param {FrameSprite[]} sprites In the order of painting.
 * @param {BitmapCache} bitmaps
 */
export function drawSprites(context, viewport, sprites, bitmaps) {
    if (!viewport.w) return;
    for (const sprite of sprites) {
        const box = place(viewport, sprite);
        const bitmap = sprite.stamp && bitmaps.get(sprite.stamp);
        if (bitmap) context.drawImage(bitmap, box.x, box.y, box.w, box.h);
        else fillFaces(context, sprite, box);
    }
}

/**
 * @param {FrameSprite} a
 * @param {FrameSprite} b
 * @returns {boolean}
 */
function looksAlike(a, b) {
    const sameFaces = (a.faces ?? []).every((face, i) => face.color === b.faces?.[i]?.color
        && face.points.every((value, j) => value === b.faces?.[i].points[j]));
    return a.stamp === b.stamp && a.faces?.length === b.faces?.length && sameFaces
        && a.world.every((value, i) => value === b.world[i]);
}

/**
 * @param {FrameSprite[]} a
 * @param {FrameSprite[]} b
 * @returns {boolean}
 */
export function sameSprites(a, b) {
    return a.length === b.length && a.every((sprite, i) => looksAlike(sprite, b[i]));
}
