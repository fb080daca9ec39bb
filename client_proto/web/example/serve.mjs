/// <reference types="node" />
// node serve.mjs ISOBAKE: serves the game, and starts that program as its daemon. Both use free local ports.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createInterface } from "node:readline";

const FILES = /^\/(example|src|node_modules\/@msgpack)\/[\w./-]+\.(html|m?js)$/;

const server = createServer(async ({ url = "" }, response) => {
    try {
        // Parsing resolves every "..", so the pattern sees the real path.
        const { pathname } = new URL(url, "http://localhost");
        if (!FILES.test(pathname)) throw new Error("not a file of the game");
        const body = await readFile(new URL(`..${pathname}`, import.meta.url));
        response.writeHead(200, { "Content-Type": pathname.endsWith(".html") ? "text/html" : "text/javascript" });
        response.end(body);
    } catch {
        response.writeHead(404).end();
    }
});
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;

const flags = ["--listen", "ws://127.0.0.1:0", "--allow-origin", origin, "--exit-with-parent"];
const daemon = spawn(process.argv[2] ?? "isobake", ["serve", ...flags], { stdio: ["pipe", "pipe", "inherit"] });
daemon.on("exit", (status) => process.exit(status ?? 1));
daemon.on("error", ({ message }) => {
    console.error(`The daemon did not start: ${message}`);
    process.exit(1);
});
const [ready] = await once(createInterface(daemon.stdout), "line");
console.log(`The game is at ${origin}/example/index.html?daemon=${/ws:\S+/.exec(ready)}\nCtrl+C stops it.`);
