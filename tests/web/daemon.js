// A real daemon on a port of its own, and ways to wait for it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Client } from "../../client_proto/web/src/node.js";

export const PACKAGE = fileURLToPath(new URL("../../client_proto/web", import.meta.url));
export const DEADLINE_MS = 60_000;

export const PROGRAM = process.env.ISOBAKE_PROGRAM ?? join(PACKAGE, "../../build/isobake");

export async function until(what, condition) {
    const deadline = performance.now() + DEADLINE_MS;
    while (!await condition()) {
        if (performance.now() > deadline) throw new Error(`waited in vain for ${what}`);
        await sleep(5);
    }
}

export function scratchFolder(t, files = {}) {
    const folder = mkdtempSync(join(tmpdir(), "isobake-web-"));
    t.after(() => rmSync(folder, { recursive: true }));
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content, { mode: 0o600 });
    return folder;
}

class Daemon {
    #test;
    #process;
    port = 0;

    constructor(t) {
        this.#test = t;
        t.after(() => this.stop());
    }

    get url() { return `ws://127.0.0.1:${this.port}`; }
    get page() { return `http://127.0.0.1:${this.port}/`; }

    /** On the same port as before, if there was one. */
    async start(...flags) {
        const words = ["serve", "--listen", this.url, "--workers", "2", "--exit-with-parent", ...flags];
        this.#process = spawn(PROGRAM, words, { stdio: ["pipe", "pipe", "pipe"] });
        let log = "";
        this.#process.stderr.on("data", (text) => { log += text; });
        for await (const line of createInterface(this.#process.stdout)) {
            if (!line.includes("ready")) continue;
            this.port = Number(/ws:\/\/[^:]+:(\d+)/.exec(line)[1]);
            return this;
        }
        throw new Error(`the daemon did not start: ${log}`);
    }

    signal(name) {
        this.#process.kill(name);
    }

    async stop() {
        if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
    }

    connect(options) {
        const client = new Client(this.url, options);
        this.#test.after(() => client.close());
        return client;
    }
}

export function startDaemon(t, ...flags) {
    return new Daemon(t).start(...flags);
}

/** A map without repeats, so that every chunk differs from every other. */
export function patchwork(size = 64) {
    const palette = ["#3a7d44", "#d9b44a", "#3f88c5", "#b23a48"].map((color, i) => (
        { tile: i + 1, color, elevation: i === 3 ? 12 : 0 }));
    let seed = 1;
    const tiles = Uint8Array.from({ length: size * size }, () => 1 + ((seed = seed * 48271 % 2147483647) >> 8) % 4);
    return { width: size, height: size, tiles, palette };
}

/** An image whose alpha rises from left to right. */
export function smoke(w, h) {
    const pixel = (alpha) => [alpha, alpha >> 1, alpha >> 3, alpha];
    const pixels = Array.from({ length: w * h }, (_, i) => pixel(Math.round(i % w * 255 / (w - 1))));
    return { w, h, pixels: Uint8Array.from(pixels.flat()) };
}
