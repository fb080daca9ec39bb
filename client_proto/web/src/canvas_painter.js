import { cssColor } from "./scene/color.js";

/** @import { Blit, ComposedFrame, Face, LightPicture } from "./frame_types.js" */
/** @import { Context, Rect } from "./types.js" */

/** @typedef {{ color: number, context: Context, frame: number }} TintedCopy */

/** How many frames a tinted copy is kept after it was last drawn. */
const KEPT_FRAMES = 60;

/** @type {(context: Context, image: CanvasImageSource, from: Rect, to: Rect) => void} */
const blit = (context, image, from, to) =>
    context.drawImage(image, from.x, from.y, from.w, from.h, to.x, to.y, to.w, to.h);

/** @type {(context: Context, face: Face) => void} */
function fill(context, { color, points }) {
    context.fillStyle = cssColor(color);
    context.beginPath();
    for (let i = 0; i < points.length; i += 2) context.lineTo(points[i], points[i + 1]);
    context.fill();
}

/**
 * A cleared canvas of this size: the old one if it fits.
 * @type {(like: Context, w: number, h: number, old?: Context) => Context}
 */
function scratch(like, w, h, old) {
    if (old?.canvas.width === w && old.canvas.height === h) {
        old.clearRect(0, 0, w, h);
        return old;
    }
    // Node has no OffscreenCanvas, but its canvas packages have constructors of the same form.
    const Canvas = globalThis.OffscreenCanvas ?? like.canvas.constructor;
    return /** @type {Context} */ (new Canvas(w, h).getContext("2d"));
}

/** Draws frames on a 2D context, which has no vertex colours: it keeps tinted copies of art in their place. */
export class CanvasPainter {
    #frame = 0;
    /** @type {Map<string, { plain: ImageData, tinted: ImageData, copies: TintedCopy[] }>} */
    #art = new Map();
    /** @type {{ ground?: Context, lit?: Context, light?: Context }} */
    #layers = {};

    /**
     * @param {Context} context
     * @param {ComposedFrame} frame
     */
    paint(context, frame) {
        this.#frame++;
        context.save();
        context.resetTransform();
        if (frame.light || frame.groundTints.length) {
            context.drawImage(this.#litGround(context, frame).canvas, 0, 0);
        } else {
            this.#layers = {};
            for (const { bitmap, source, target } of frame.ground) blit(context, bitmap, source, target);
        }
        for (const sprite of frame.sprites) {
            if (sprite.faces) for (const face of sprite.faces) fill(context, face);
            else this.#drawSprite(context, /** @type {Blit} */ (sprite), sprite.color, sprite.flip);
        }
        context.restore();
        for (const [key, art] of this.#art) {
            art.copies = art.copies.filter((copy) => copy.frame > this.#frame - KEPT_FRAMES);
            if (!art.copies.length) this.#art.delete(key);
        }
    }

    /**
     * Lights the ground on canvases of its own, so that what the game drew before is not darkened.
     * @param {Context} context
     * @param {ComposedFrame} frame
     */
    #litGround(context, { ground: blits, groundTints, light }) {
        const { width, height } = context.canvas, layers = this.#layers;
        const ground = layers.ground = scratch(context, width, height, layers.ground);
        const lit = layers.lit = scratch(context, width, height, layers.lit);
        ground.imageSmoothingEnabled = context.imageSmoothingEnabled;
        for (const { bitmap, source, target } of blits) blit(ground, bitmap, source, target);
        lit.globalCompositeOperation = "source-over";
        lit.drawImage(ground.canvas, 0, 0);
        lit.globalCompositeOperation = "multiply";
        for (const face of groundTints) fill(lit, face);
        if (light) blit(lit, this.#lightLayer(context, light).canvas, { ...light, x: 0, y: 0 }, light.target);
        // A canvas's multiply also paints where there is no ground.
        lit.globalCompositeOperation = "destination-in";
        lit.drawImage(ground.canvas, 0, 0);
        return lit;
    }

    /**
     * @param {Context} context
     * @param {LightPicture} light
     */
    #lightLayer(context, { pixels, w, h }) {
        const layer = this.#layers.light = scratch(context, w, h, this.#layers.light);
        const image = layer.createImageData(w, h);
        image.data.set(pixels);
        layer.putImageData(image, 0, 0);
        return layer;
    }

    /**
     * @param {Context} context
     * @param {Blit} sprite
     * @param {number} color
     * @param {boolean} [flip]
     */
    #drawSprite(context, sprite, color, flip) {
        const { bitmap, source, target } = sprite, alpha = color >>> 24, { globalAlpha } = context;
        if (alpha < 255) context.globalAlpha *= alpha / 255;
        if (flip) context.setTransform(-1, 0, 0, 1, 2 * target.x + target.w, 0);
        if (color === alpha * 0x01010101) blit(context, bitmap, source, target);
        else blit(context, this.#tinted(context, sprite, color).canvas, { ...source, x: 0, y: 0 }, target);
        if (flip) context.resetTransform();
        if (alpha < 255) context.globalAlpha = globalAlpha;
    }

    /**
     * @param {Context} context
     * @param {Blit} sprite
     * @param {number} color Its opacity is left out.
     */
    #tinted(context, { bitmap, part, source }, color) {
        const { x, y, w, h } = source, key = `${part.stamp} ${x} ${y} ${w} ${h}`;
        let art = this.#art.get(key);
        if (!art) {
            const reader = scratch(context, w, h);
            blit(reader, bitmap, source, { x: 0, y: 0, w, h });
            art = { plain: reader.getImageData(0, 0, w, h), tinted: reader.createImageData(w, h), copies: [] };
            this.#art.set(key, art);
        }
        let copy = art.copies.find((each) => each.color === color);
        if (!copy) {
            copy = art.copies.find((each) => each.frame < this.#frame - 1)
                ?? art.copies[art.copies.push({ color, context: scratch(context, w, h), frame: 0 }) - 1];
            const [red, green, blue] = [0, 8, 16].map((shift) => (color >> shift & 255) / (color >>> 24));
            const from = art.plain.data, to = art.tinted.data;
            for (let i = 0; i < from.length; i += 4) {
                if (!from[i + 3]) continue;
                to[i] = from[i] * red;
                to[i + 1] = from[i + 1] * green;
                to[i + 2] = from[i + 2] * blue;
                to[i + 3] = from[i + 3];
            }
            copy.context.putImageData(art.tinted, 0, 0);
        }
        return Object.assign(copy, { color, frame: this.#frame }).context;
    }
}
