/** @import { Scene } from "./scene.js" */
/** @import { Tools } from "./tools.js" */

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the control that has the focus needs this key itself.
 */
function belongsToControl({ target, key }) {
    if (!(target instanceof Element)) return false;
    if (target.closest("dialog, select, input:is([type=number], [type=password])")) return true;
    if (target.matches("[type=radio]") && key.startsWith("Arrow")) return true;
    return (key === "Enter" || key === " ") && target.matches("button, input, summary");
}

/**
 * The keys work wherever the focus is, and the map's centre stands for the pointer.
 * @param {Scene} scene
 * @param {Tools} tools
 */
export function listenToKeys(scene, tools) {
    /** Half a tile, so that every tile can be reached, unless that is too small to see. */
    const step = (/** @type {number} */ across, /** @type {number} */ down, /** @type {boolean} */ fast) => {
        const { tileWidth = 64, tileHeight = 32 } = scene.shown?.view.grid ?? {};
        const scale = fast ? 256 / tileWidth : Math.max(scene.camera.zoom, 16 / tileWidth) / 2;
        scene.pan(across * tileWidth * scale, down * tileHeight * scale);
    };
    /** @type {Map<string, (fast: boolean) => void>} */
    const actions = new Map([
        ["arrowleft", (fast) => step(-1, 0, fast)],
        ["arrowright", (fast) => step(1, 0, fast)],
        ["arrowup", (fast) => step(0, -1, fast)],
        ["arrowdown", (fast) => step(0, 1, fast)],
        ["+", () => scene.zoomBy(1)],
        ["=", () => scene.zoomBy(1)],
        ["-", () => scene.zoomBy(-1)],
        ["0", () => scene.showAll()],
        ["1", () => scene.zoomTo(1)],
        ["m", () => tools.choose("move")],
        ["escape", () => tools.choose("move")],
        ["p", () => tools.choose("paint")],
        ["s", () => tools.choose("sample")],
        ["enter", () => tools.begin(scene.centre)],
        [" ", () => tools.begin(scene.centre)],
    ]);

    addEventListener("keydown", (event) => {
        const action = actions.get(event.key.toLowerCase());
        if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
        event.preventDefault();
        action(event.shiftKey);
        // So that Enter then uses the tool, and does not press a button again.
        if (event.key !== "Escape") scene.canvas.focus();
        if (/^(Arrow|Enter| )/.test(event.key)) tools.point(scene.centre, { aloud: true });
    });
    scene.canvas.addEventListener("blur", () => tools.point(undefined));
    addEventListener("keydown", (event) => {
        const isTyping = event.target instanceof HTMLInputElement && /number|password/.test(event.target.type);
        if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || isTyping) return;
        event.preventDefault();
        tools.undo();
    });
}
