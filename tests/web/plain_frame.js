// Draws a composed frame with plain loops, at zoom 1, from bitmaps that are raw pictures.

export const rawBitmap = ({ pixels, w, h }) => ({ pixels: pixels.slice(), w, h });

const times = (a, b) => (a * b + 128 + ((a * b + 128) >> 8)) >> 8;
const channelsOf = (color) => [0, 8, 16, 24].map((shift) => color >>> shift & 255);
const premultiplied = (color) => channelsOf(color).map((value, c) => (c < 3 ? times(value, color >>> 24) : value));

/** A pixel belongs to a column of a shape from the first row whose centre is not above its upper edge. */
function isInside(points, x, y) {
    let inside = false;
    for (let i = 0, j = 6; i < 8; j = i, i += 2) {
        const [a, b] = points[j] < points[i] ? [j, i] : [i, j];
        const rise = points[b + 1] - points[a + 1];
        const crosses = (y - points[a + 1]) * (points[b] - points[a]) < rise * (x - points[a]);
        if (points[a] <= x && x < points[b] && crosses) inside = !inside;
    }
    return inside;
}

export class Screen {
    #textures = new WeakMap();

    /** @returns {Uint8Array} */
    draw(frame) {
        ({ w: this.w, h: this.h } = frame.viewport);
        this.pixels = new Uint8Array(this.w * this.h * 4);
        if (frame.batches) return this.#drawQuads(frame);
        for (const { bitmap, source, target } of frame.ground) this.#blit(bitmap, source, target, [255, 255, 255, 255]);
        for (const { points, color } of frame.groundTints) this.#fill(points, channelsOf(color), "multiply");
        if (frame.light) this.#light(frame.light, frame.light.target);
        for (const { bitmap, source, target, color, flip, faces = [] } of frame.sprites) {
            if (bitmap) this.#blit(bitmap, source, target, channelsOf(color), flip);
            for (const face of faces) this.#fill(face.points, premultiplied(face.color), "over");
        }
        return this.pixels;
    }

    /** Every frame of a view with quads must come here, drawn or not. */
    upload({ uploads = [] }) {
        for (const { page, x, y, w, h, pixels } of uploads) {
            if (!this.#textures.has(page)) this.#textures.set(page, new Uint8Array(page.w * page.h * 4));
            for (let row = 0; row < h; row++) {
                const line = pixels.subarray(row * w * 4, (row + 1) * w * 4);
                this.#textures.get(page).set(line, ((y + row) * page.w + x) * 4);
            }
        }
    }

    #drawQuads({ batches }) {
        for (const { page, blend, count, vertices, colors } of batches) {
            const texture = { ...page, pixels: this.#textures.get(page) };
            for (let at = 0; at < count * 16; at += 16) {
                const quad = vertices.subarray(at, at + 16), color = colors.subarray(at, at + 4);
                const [x, y, u0, v0] = quad, [right, bottom, u1, v1] = quad.subarray(8);
                const target = { x, y, w: right - x, h: bottom - y };
                const source = { x: Math.round(Math.min(u0, u1) * page.w), y: Math.round(Math.min(v0, v1) * page.h) };
                if (u0 === u1) {
                    const texel = (Math.floor(v0 * page.h) * page.w + Math.floor(u0 * page.w)) * 4;
                    const shown = color.map((value, c) => times(value, texture.pixels[texel + c]));
                    this.#fill(quad.filter((_, i) => i % 4 < 2), shown, blend);
                } else if (blend === "multiply") {
                    this.#light(texture, target);
                } else {
                    this.#blit(texture, source, target, color, u1 < u0);
                }
            }
        }
        return this.pixels;
    }

    #each({ x, y, w, h }, action) {
        for (let row = Math.max(y, 0); row < Math.min(y + h, this.h); row++) {
            for (let column = Math.max(x, 0); column < Math.min(x + w, this.w); column++) {
                action(column, row, (row * this.w + column) * 4);
            }
        }
    }

    #blit({ pixels, w }, source, target, color, flip) {
        const out = this.pixels;
        this.#each(target, (x, y, at) => {
            const across = flip ? target.x + target.w - 1 - x : x - target.x;
            const from = ((source.y + y - target.y) * w + source.x + across) * 4;
            const rest = 255 - times(pixels[from + 3], color[3]);
            for (let c = 0; c < 4; c++) out[at + c] = times(pixels[from + c], color[c]) + times(out[at + c], rest);
        });
    }

    #fill(points, color, blend) {
        const [xs, ys] = [0, 1].map((axis) => points.filter((_, i) => i % 2 === axis)), out = this.pixels;
        const x0 = Math.min(...xs), y0 = Math.min(...ys);
        this.#each({ x: x0, y: y0, w: Math.max(...xs) - x0, h: Math.max(...ys) - y0 }, (x, y, at) => {
            if (!isInside(points, x + 0.5, y + 0.5)) return;
            for (let c = 0; c < 4; c++) {
                const old = out[at + c];
                out[at + c] = blend === "over" ? color[c] + times(old, 255 - color[3]) : times(old, color[c]);
            }
        });
    }

    #light({ pixels, w, h }, to) {
        this.#each({ x: 0, y: 0, w: this.w, h: this.h }, (x, y, at) => {
            const u = (x + 0.5 - to.x) / to.w * w - 0.5, v = (y + 0.5 - to.y) / to.h * h - 0.5;
            const row = (from) => pixels[from] + (pixels[from + 4] - pixels[from]) * (u % 1);
            for (let c = 0, from = (Math.floor(v) * w + Math.floor(u)) * 4; c < 3; c++, from++) {
                const light = row(from) + (row(from + w * 4) - row(from)) * (v % 1);
                this.pixels[at + c] = Math.round(this.pixels[at + c] * light / 255);
            }
        });
    }
}

export function largestDifference(a, b) {
    let largest = a.length === b.length ? 0 : Infinity;
    for (let i = 0; i < a.length; i++) largest = Math.max(largest, Math.abs(a[i] - b[i]));
    return largest;
}
