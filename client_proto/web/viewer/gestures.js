/** @import { Point } from "isobake" */
/** @import { Scene } from "./scene.js" */
/** @import { Tools } from "./tools.js" */

/** A finger may wander this far and still tap, or be the first of a pinch. */
const SLOP = 8;
/** Wheels report pixels, lines or pages. */
const WHEEL_PIXELS = [1, 32, 400];
const GLIDE_MS = 250;

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {number}
 */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** One pointer drags the map or uses the tool; two, or any other button, always move it. */
export class Gestures {
    #scene;
    #tools;
    /** @type {Map<number, Point>} */
    #pointers = new Map();
    /** @type {"undecided" | "dragging" | "using"} */
    #state = "undecided";
    /** In pixels a millisecond, as of `at`. */
    #speed = { x: 0, y: 0, at: 0 };
    #glide = 0;

    /**
     * @param {Scene} scene
     * @param {Tools} tools
     */
    constructor(scene, tools) {
        this.#scene = scene;
        this.#tools = tools;
        const { canvas } = scene;
        canvas.addEventListener("pointerdown", (event) => this.#press(event));
        canvas.addEventListener("pointermove", (event) => this.#move(event));
        canvas.addEventListener("pointerup", (event) => this.#release(event));
        canvas.addEventListener("pointercancel", (event) => this.#release(event));
        canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && tools.point(undefined));
        canvas.addEventListener("contextmenu", (event) => event.preventDefault());
        canvas.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    }

    /** @param {PointerEvent} event */
    #press(event) {
        cancelAnimationFrame(this.#glide);
        this.#scene.canvas.setPointerCapture(event.pointerId);
        this.#pointers.set(event.pointerId, pointOf(event));
        this.#speed = { x: 0, y: 0, at: event.timeStamp };
        if (this.#pointers.size > 1 || event.button !== 0) this.#startDragging();
        else if (event.pointerType === "mouse") this.#decide(pointOf(event));
        else this.#state = "undecided";
    }

    /** @param {Point} start */
    #decide(start) {
        if (this.#tools.current === "move") {
            this.#startDragging();
            return;
        }
        this.#state = "using";
        this.#tools.begin(start);
    }

    #startDragging() {
        this.#state = "dragging";
        this.#scene.canvas.classList.add("dragged");
    }

    /** @param {PointerEvent} event */
    #move(event) {
        const to = pointOf(event);
        const from = this.#pointers.get(event.pointerId);
        if (from && this.#state === "undecided") {
            if (distance(from, to) < SLOP) return;
            this.#decide(from);
        }
        if (event.pointerType === "mouse" || this.#state === "using") this.#tools.point(to);
        if (!from) return;
        this.#pointers.set(event.pointerId, to);
        const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
        if (this.#state === "using") this.#tools.extend(to);
        else if (other) this.#pinch(from, to, other);
        else this.#drag(from, to, event.timeStamp);
    }

    /**
     * @param {Point} from
     * @param {Point} to
     * @param {number} at
     */
    #drag(from, to, at) {
        const elapsed = Math.max(at - this.#speed.at, 8);
        this.#speed = { x: (from.x - to.x) / elapsed, y: (from.y - to.y) / elapsed, at };
        this.#scene.pan(from.x - to.x, from.y - to.y);
    }

    /**
     * @param {Point} from
     * @param {Point} to
     * @param {Point} other The finger that did not move.
     */
    #pinch(from, to, other) {
        const spread = Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1);
        this.#scene.pan((from.x - to.x) / 2, (from.y - to.y) / 2);
        this.#scene.zoomTo(this.#scene.camera.zoom * spread, { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
    }

    /** @param {PointerEvent} event */
    #release(event) {
        if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
        this.#scene.canvas.classList.remove("dragged");
        if (event.type === "pointercancel" || event.pointerType === "mouse") return;
        if (this.#state === "undecided") {
            this.#tools.point(pointOf(event));
            this.#tools.begin(pointOf(event));
        } else if (this.#state === "dragging" && event.timeStamp - this.#speed.at < 60) {
            if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.#glideOn(performance.now());
        }
    }

    /** @param {number} since */
    #glideOn(since) {
        this.#glide = requestAnimationFrame(() => {
            const now = performance.now();
            const kept = Math.exp((since - now) / GLIDE_MS);
            const { x, y } = this.#speed;
            this.#scene.pan(x * GLIDE_MS * (1 - kept), y * GLIDE_MS * (1 - kept));
            this.#speed = { x: x * kept, y: y * kept, at: now };
            if (Math.hypot(x, y) > 0.02) this.#glideOn(now);
        });
    }

    /** @param {WheelEvent} event */
    #turnWheel(event) {
        event.preventDefault();
        // A touchpad's pinch comes as small turns with Ctrl held.
        const pixels = event.deltaY * WHEEL_PIXELS[event.deltaMode] * (event.ctrlKey ? 5 : 1);
        const doublings = Math.max(-1, Math.min(-pixels / 400, 1));
        this.#scene.zoomTo(this.#scene.camera.zoom * 2 ** doublings, pointOf(event));
    }
}
