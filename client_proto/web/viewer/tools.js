import { Brush } from "./brush.js";
import { find } from "./dom.js";
import { Painter } from "./painter.js";
import { Picker } from "./picker.js";

/** @import { Client, Point } from "isobake" */
/** @import { Notices } from "./notices.js" */
/** @import { Scene } from "./scene.js" */

/** The toolbar: what a press on the map does. */
export class Tools {
    #client;
    #scene;
    #notices;
    #brush = new Brush();
    #painter;
    #buttons = /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll("button[data-tool]")]);
    #undoButton = find("undo", HTMLButtonElement);

    current = "move";

    /**
     * @param {Client} client
     * @param {Scene} scene
     * @param {Notices} notices
     */
    constructor(client, scene, notices) {
        this.#client = client;
        this.#scene = scene;
        this.#notices = notices;
        this.picker = new Picker(client, scene, this.#brush);
        this.#painter = new Painter(client, this.picker, notices, () => this.#update());
        for (const button of this.#buttons) {
            button.addEventListener("click", () => this.choose(button.dataset.tool ?? "move"));
        }
        this.#undoButton.addEventListener("click", () => this.undo());
        client.addEventListener("status", () => this.#update());
        client.addEventListener("restart", () => this.#painter.forget());
        let view = scene.shown?.view;
        scene.addEventListener("map", () => {
            // The first drag on another map should not paint it.
            if (scene.shown?.view !== view) this.current = "move";
            view = scene.shown?.view;
            if (scene.shown) this.#brush.offer(scene.shown.description);
            this.#painter.keepOnly(scene.shown?.view.map);
        });
        this.#update();
    }

    /** @param {string} tool */
    choose(tool) {
        this.current = tool;
        this.#update();
    }

    /**
     * @param {Point | undefined} screen Where the pointer is, if over the map.
     * @param {{ aloud?: boolean }} [options]
     */
    point(screen, options) {
        this.picker.follow(screen, options);
    }

    /** @param {Point} screen */
    begin(screen) {
        const map = this.#scene.shown?.view.map;
        const { tile, layer } = this.#brush;
        if (map === undefined) return;
        // Picking goes by the last drawing, and a key may have moved the camera since.
        this.#scene.draw();
        if (this.current === "sample") this.#sample(screen).catch((error) => this.#notices.failed(error));
        if (this.current === "paint") this.#painter.begin(screen, { map, layer, tile });
        else this.#painter.end();
    }

    /** @param {Point} screen */
    extend(screen) {
        this.#painter.extend(screen);
    }

    undo() {
        if (!this.#undoButton.disabled) this.#painter.undo();
    }

    /** @param {Point} screen */
    async #sample(screen) {
        const { tile } = await this.picker.locate(screen);
        if (!tile) return;
        this.#brush.take(await this.picker.read(tile));
        this.choose("paint");
    }

    #update() {
        const { status, hello } = this.#client;
        const hasTiles = this.#scene.shown?.description.layers.some(({ kind }) => kind === "tiles") ?? false;
        const canPaint = status === "online" && !hello?.read_only && hasTiles;
        if (!canPaint) this.current = "move";
        for (const button of this.#buttons) {
            button.ariaPressed = String(button.dataset.tool === this.current);
            button.disabled = !canPaint && button.dataset.tool !== "move";
        }
        this.#undoButton.disabled = !canPaint || !this.#painter.canUndo;
        this.#scene.canvas.dataset.tool = this.current;
        find("brushes", HTMLElement).hidden = this.current === "move";
    }
}
