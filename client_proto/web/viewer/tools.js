import { Brush } from "./brush.js";
import { layerWords } from "./cells.js";
import { explainedButton, find } from "./dom.js";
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
    #brush;
    #painter;
    #buttons = /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll("button[data-tool]")]);
    #undoButton = find("undo", HTMLButtonElement);
    #disableTools;
    #disableUndo;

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
        this.#brush = new Brush(client);
        this.picker = new Picker(client, scene);
        this.#painter = new Painter(client, this.picker, notices, () => this.#update());

        const say = (/** @type {string} */ why) => notices.say(why);
        this.#disableTools = this.#buttons.map((button) =>
            explainedButton(button, say, () => this.#use(button.dataset.tool ?? "move")));
        const undo = () => this.#painter.undo(scene.shown?.view.map ?? "");
        this.#disableUndo = explainedButton(this.#undoButton, say, undo);
        client.addEventListener("status", () => this.#update());
        client.addEventListener("restart", () => this.#painter.forgetAll());
        let view = scene.shown?.view;
        scene.addEventListener("map", () => {
            // The first drag on another map should not paint it.
            if (scene.shown?.view !== view) this.current = "move";
            view = scene.shown?.view;
            if (scene.shown) {
                const { view: { map }, description } = scene.shown;
                this.#brush.offer(map, description);
                this.#painter.forgetIfReloaded(map, description.load_revision);
            }
            this.#update();
        });
        this.#update();
    }

    /**
     * As a press of its button, which says why if it is disabled.
     * @param {string} tool
     */
    choose(tool) {
        this.#buttons.find((button) => button.dataset.tool === tool)?.click();
    }

    /** @param {string} tool */
    #use(tool) {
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
        // Picking goes by the last drawing, and a key may have moved the camera since.
        this.#scene.draw();
        this.#painter.end();
        if (this.current === "sample") this.#sample(screen).catch((error) => this.#notices.failed(error));
        if (this.current === "paint") this.#paint(screen);
    }

    /** @param {Point} screen */
    #paint(screen) {
        const { shown } = this.#scene;
        const { tile, layer } = this.#brush;
        if (!shown) return;
        if (tile === undefined) {
            this.#notices.say("Nothing was painted: choose a tile, or 0 to erase.");
            return;
        }
        const { view: { map }, description } = shown;
        if (!shown.layers.isShown(layer)) {
            const name = layerWords(description.layers[layer].name);
            this.#notices.say(`The layer “${name}” is hidden, so its paint does not show.`);
        }
        this.#painter.begin(screen, { map, description, layer, tile });
    }

    /** @param {Point} screen */
    extend(screen) {
        this.#painter.extend(screen);
    }

    undo() {
        this.#undoButton.click();
    }

    /** @param {Point} screen */
    async #sample(screen) {
        const seen = await this.picker.sample(screen);
        if (!seen) {
            this.#notices.say("No tile is drawn there.");
            return;
        }
        this.choose("paint");
        this.#brush.take(seen.tile, seen.layer);
    }

    /** @returns {string | undefined} */
    #whyNotPaint() {
        const { status, hello } = this.#client;
        const layers = this.#scene.shown?.description.layers;
        if (status !== "online") return "The daemon is not connected.";
        if (hello?.read_only) return "The daemon is read-only.";
        if (!layers) return "No map is shown.";
        return layers.some(({ kind }) => kind === "tiles") ? undefined : "This map has no tile layer.";
    }

    #update() {
        const why = this.#whyNotPaint();
        if (why) this.current = "move";
        this.#buttons.forEach((button, i) => {
            button.ariaPressed = String(button.dataset.tool === this.current);
            this.#disableTools[i](button.dataset.tool === "move" ? undefined : why);
        });
        const canUndo = this.#painter.canUndo(this.#scene.shown?.view.map ?? "");
        this.#disableUndo(why ?? (canUndo ? undefined : "Nothing that this page painted on this map is left to undo."));
        this.#scene.canvas.dataset.tool = this.current;
        find("brushes", HTMLElement).hidden = this.current === "move";
    }
}
