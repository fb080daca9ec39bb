import { IsobakeError } from "isobake";

import { find, make } from "./dom.js";

/** @import { Client } from "isobake" */

const TOAST_MS = 5000;
const STATUS_WORDS = {
    connecting: "Connecting",
    online: "Live",
    broken: "Broken save",
    offline: "Offline",
    unauthorized: "Locked",
    closed: "Closed",
};
/** These errors are not shown, since the notice that the daemon is gone covers them. */
const SIGNS_OF_ABSENCE = ["disconnected", "timeout", "unauthorized"];

/** Tells the user how things stand, and what went wrong. */
export class Notices {
    #client;
    #notice = find("notice", HTMLElement);
    #toast = find("toast", HTMLElement);
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    #toastTimer;
    /** @type {string | null | undefined} */
    #missing;
    /** @type {string | undefined} */
    #reloadError;

    /** @param {Client} client */
    constructor(client) {
        this.#client = client;
        client.addEventListener("status", () => this.#update());
        client.addEventListener("restart", () => this.say("The daemon restarted, so painted tiles are gone."));
    }

    /** @param {string} text */
    say(text) {
        this.#toast.textContent = text;
        clearTimeout(this.#toastTimer);
        this.#toastTimer = setTimeout(() => this.#toast.replaceChildren(), TOAST_MS);
    }

    /** @param {unknown} error */
    failed(error) {
        if (!(error instanceof IsobakeError)) throw error;
        if (SIGNS_OF_ABSENCE.includes(error.code) || error.code === "unknown_map") return;
        this.say(`The daemon refused that: ${error.message}.`);
    }

    /**
     * @param {string | null | undefined} missing Null if there is no map at all, undefined if none is missing.
     * @param {string | undefined} reloadError Why the map's last save could not be loaded.
     */
    showMap(missing, reloadError) {
        if (missing === this.#missing && reloadError === this.#reloadError) return;
        this.#missing = missing;
        this.#reloadError = reloadError;
        this.#update();
    }

    /** @returns {[title: string, advice: string] | undefined} */
    #trouble() {
        const { status, hello } = this.#client;
        if (status === "offline" && hello) return ["The daemon is gone", "This page carries on when it is back."];
        if (status === "offline") {
            return ["The daemon cannot be reached", "Behind a proxy, it needs this page's origin in --allow-origin."];
        }
        if (this.#missing === null) return ["The daemon has no maps", "The first that a client sends appears here."];
        if (this.#missing !== undefined) return [`There is no map “${this.#missing}”`, "Choose another, or wait."];
        if (this.#reloadError) return ["The last save is broken, so this is the one before", this.#reloadError];
        return undefined;
    }

    #update() {
        const status = this.#client.status === "online" && this.#reloadError ? "broken" : this.#client.status;
        const badge = find("status", HTMLElement);
        badge.dataset.status = status;
        badge.textContent = STATUS_WORDS[status];
        find("map", HTMLElement).classList.toggle("stale", status === "offline");
        const trouble = this.#trouble();
        this.#notice.replaceChildren(...(trouble ? [make("strong", {}, trouble[0]), trouble[1]] : []));
    }
}
