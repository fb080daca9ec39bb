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

/**
 * A button that says why it is disabled: in its tooltip, and to whoever presses it all the same.
 * @param {HTMLButtonElement} button
 * @param {(why: string) => void} say
 * @param {() => void} act
 * @returns {(why: string | undefined) => void} Disables it for a reason, or enables it.
 */
export function explainedButton(button, say, act) {
    const { title } = button;
    button.addEventListener("click", () => (button.ariaDisabled ? say(button.title) : act()));
    return (why) => {
        button.ariaDisabled = why === undefined ? null : "true";
        button.title = why ?? title;
    };
}

/** @returns {Storage | undefined} This tab's, unless the browser forbids storage. */
export function storage() {
    try {
        return sessionStorage;
    } catch {
        return undefined;
    }
}
