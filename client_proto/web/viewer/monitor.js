import { find } from "./dom.js";
import { Plot } from "./plot.js";

/** @import { Client, Reply } from "isobake" */
/** @import { Scene } from "./scene.js" */

const SAMPLE_MS = 500;
const MIB = 2 ** 20;

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Feeds the plots: this page's latency, and the daemon's bakes and cache for all its clients. */
export class Monitor {
    #client;
    #latency = new Plot("plot-latency", 10);
    #bakes = new Plot("plot-bakes", 10);
    #cache = new Plot("plot-cache", 16 * MIB);
    /** @type {number[]} */
    #latencies = [];
    /** @type {Reply | undefined} */
    #previous;

    /**
     * @param {Client} client
     * @param {Scene} scene
     */
    constructor(client, scene) {
        this.#client = client;
        scene.addEventListener("frame", (event) => {
            this.#latencies.push(/** @type {CustomEvent} */ (event).detail.latencyMs);
        });
        this.#sampleLater();
    }

    #sampleLater() {
        setTimeout(async () => {
            const isOnline = this.#client.status === "online";
            if (!document.hidden) this.#plot(isOnline ? await this.#client.call("stats").catch(() => {}) : undefined);
            this.#sampleLater();
        }, SAMPLE_MS);
    }

    /** @param {Reply | void} stats */
    #plot(stats) {
        const latencies = this.#latencies.splice(0).sort((a, b) => a - b);
        const median = latencies[latencies.length >> 1];
        if (latencies.length) this.#latency.add(median, `${median.toFixed(1)} ms`);
        else this.#latency.skip();
        if (!stats) {
            this.#bakes.skip();
            this.#cache.skip();
            return;
        }

        const before = this.#previous?.epoch === stats.epoch ? this.#previous : { bakes: 0, uptime_ms: 0 };
        const rate = 1000 * (stats.bakes - before.bakes) / Math.max(stats.uptime_ms - before.uptime_ms, 1);
        const [used, budget] = [stats.cache_bytes, stats.cache_budget].map((bytes) => Math.round(bytes / MIB));
        this.#previous = stats;
        this.#bakes.add(rate, `${Math.round(rate)} a second`);
        this.#cache.add(stats.cache_bytes, `${used} of ${budget} MiB`);
        find("daemon", HTMLElement).textContent = [
            counted(stats.workers, "worker"),
            counted(stats.clients, "client"),
            this.#client.hello?.read_only ? "read-only" : counted(stats.bakes, "bake"),
        ].join(" · ");
    }
}
