import { readAddress, writeAddress } from "./address.js";
import { find } from "./dom.js";

/** @import { Client, Description, Reply } from "isobake" */
/** @import { Place } from "./address.js" */
/** @import { Notices } from "./notices.js" */
/** @import { Scene } from "./scene.js" */

const REFRESH_MS = 1000;

/** Keeps the list of maps, the chosen one and the page's address in step with the daemon. */
export class MapSelector {
    #client;
    #scene;
    #notices;
    #select = find("maps", HTMLSelectElement);
    /** @type {{ map: string | null, place?: Place }} */
    #wanted = readAddress();
    #listed = "";
    #described = "";
    #isRefreshing = false;

    /**
     * @param {Client} client
     * @param {Scene} scene
     * @param {Notices} notices
     */
    constructor(client, scene, notices) {
        this.#client = client;
        this.#scene = scene;
        this.#notices = notices;
        this.#select.addEventListener("change", () => this.#choose({ map: this.#select.value }));
        addEventListener("hashchange", () => this.#choose(readAddress()));
        client.addEventListener("status", () => this.#refresh());
        scene.addEventListener("error", () => this.#refresh());
        scene.addEventListener("draw", () => {
            const map = scene.shown?.view.map;
            if (map === this.#wanted.map && !this.#wanted.place) writeAddress(map, scene.camera);
        });
        setInterval(() => document.hidden || this.#refresh(), REFRESH_MS);
    }

    /** @param {{ map: string | null, place?: Place }} wanted */
    #choose(wanted) {
        this.#wanted = wanted;
        this.#described = "";
        this.#refresh();
    }

    async #refresh() {
        if (this.#isRefreshing || this.#client.status !== "online") return;
        this.#isRefreshing = true;
        const wanted = this.#wanted;
        try {
            const { maps } = await this.#client.call("hello");
            const map = wanted.map ??= maps[0] ?? null;
            const description = maps.includes(map) ? await this.#client.call("describe", { map }) : undefined;
            if (wanted === this.#wanted) this.#present(maps, description);
        } catch (error) {
            this.#notices.failed(error);
        }
        this.#isRefreshing = false;
        if (wanted !== this.#wanted) this.#refresh();
    }

    /**
     * A map that is missing stays chosen, since its game may be about to send it again.
     * @param {string[]} maps
     * @param {Reply} [reply]
     */
    #present(maps, reply) {
        const { map, place } = this.#wanted;
        const listed = JSON.stringify(maps);
        if (listed !== this.#listed) this.#select.replaceChildren(...maps.map((name) => new Option(name, name)));
        this.#listed = listed;
        if (this.#select.value !== map) this.#select.selectedIndex = maps.indexOf(map ?? "");
        this.#notices.showMap(reply ? undefined : map, reply?.reload_error ?? undefined);
        document.title = map === null ? "isobake" : `${map} · isobake`;

        const described = JSON.stringify([map, { ...reply, revision: 0, sprite_count: 0, next_object_id: 0 }]);
        if (described === this.#described) return;
        this.#described = described;
        if (map !== null && reply) {
            this.#scene.show(map, /** @type {Reply & Description} */ (reply), place);
            this.#wanted.place = undefined;
        } else {
            this.#scene.clear();
        }
    }
}
