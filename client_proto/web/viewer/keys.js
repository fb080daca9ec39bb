/** @import { Scene } from "./scene.js" */
/** @import { Tools } from "./tools.js" */

/**
 * The keys work while the map has the focus, and its centre then stands for the pointer.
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

    scene.canvas.addEventListener("keydown", (event) => {
        const action = actions.get(event.key.toLowerCase());
        if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action(event.shiftKey);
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
