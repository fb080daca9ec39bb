// Sprites, placed again for the camera of the moment.

/** @import { Gallery } from "./gallery.js" */
/** @import { Viewport } from "./projection.js" */
/** @import { Context, Figure, Rect } from "./types.js" */

/**
 * @param {Viewport} viewport
 * @param {Figure} figure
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
 * @param {Figure} figure
 * @param {Rect} box
 */
function fillFaces(context, figure, box) {
    const across = box.w / figure.w;
    const down = box.h / figure.h;
    for (const { color, points } of figure.faces ?? []) {
        context.fillStyle = color;
        context.beginPath();
        for (let i = 0; i < points.length; i += 2) {
            context.lineTo(box.x + (points[i] - figure.x) * across, box.y + (points[i + 1] - figure.y) * down);
        }
        context.fill();
    }
}

/**
 * @param {Context} context
 * @param {Viewport} viewport
 * @param {Figure[]} figures In the order of painting.
 * @param {Gallery} gallery
 */
export function drawFigures(context, viewport, figures, gallery) {
    if (!viewport.w) return;
    for (const figure of figures) {
        const box = place(viewport, figure);
        const bitmap = figure.stamp && gallery.get(figure.stamp);
        if (bitmap) context.drawImage(bitmap, box.x, box.y, box.w, box.h);
        else fillFaces(context, figure, box);
    }
}

/**
 * @param {Figure} a
 * @param {Figure} b
 * @returns {boolean}
 */
function looksAlike(a, b) {
    const sameFaces = (a.faces ?? []).every((face, i) => face.color === b.faces?.[i]?.color
        && face.points.every((value, j) => value === b.faces?.[i].points[j]));
    return a.stamp === b.stamp && a.faces?.length === b.faces?.length && sameFaces
        && a.world.every((value, i) => value === b.world[i]);
}

/**
 * @param {Figure[]} a
 * @param {Figure[]} b
 * @returns {boolean}
 */
export function sameFigures(a, b) {
    return a.length === b.length && a.every((figure, i) => looksAlike(figure, b[i]));
}
