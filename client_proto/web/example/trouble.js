// Says on the page why the game cannot reach its daemon.

/** @import { Client } from "isobake" */

const notice = /** @type {HTMLElement} */ (document.querySelector("#trouble"));

/** @param {string} text */
export function showTrouble(text) {
    notice.textContent = text;
}

/**
 * A browser does not tell a page why a WebSocket failed, but a daemon that is there answers plain HTTP.
 * @param {string} url
 */
async function whyOffline(url) {
    const health = new URL("/healthz", url.replace(/^ws/, "http"));
    const answers = await fetch(health, { mode: "no-cors", signal: AbortSignal.timeout(3000) }).catch(() => {});
    return answers
        ? `${url} answers, but refuses this page. Start the daemon with --allow-origin ${location.origin}`
        : `No daemon answers at ${url}. Start one with: deploy/demo --game`;
}

/**
 * @param {Client} client
 * @param {string} url
 */
export function explainStatus(client, url) {
    client.addEventListener("status", async () => {
        showTrouble(client.status === "unauthorized" ? `${url} asks for a token, and this game has none.` : "");
        while (client.status === "offline") {
            const reason = await whyOffline(url);
            if (client.status === "offline") showTrouble(reason);
            await new Promise((resume) => setTimeout(resume, 1000));
        }
    });
}
