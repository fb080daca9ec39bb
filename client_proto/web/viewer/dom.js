/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
    const element = document.getElementById(id);
    if (element instanceof kind) return element;
    throw new TypeError(`the page has no ${kind.name} called ${id}`);
}

/**
 * Strings among the children become text, whatever they hold.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D}
 */
export function contextOf(canvas) {
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("isobake").Point[]} corners
 */
export function tracePolygon(context, corners) {
    context.moveTo(corners[0].x, corners[0].y);
    for (const { x, y } of corners.slice(1)) context.lineTo(x, y);
    context.closePath();
}
