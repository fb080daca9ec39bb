import { find, storage } from "./dom.js";

/** @import { Client } from "isobake" */

const KEY = "isobake token";

/** @returns {string | undefined} */
export function savedToken() {
    return storage()?.getItem(KEY) ?? undefined;
}

/**
 * Asks for a token whenever the daemon turns the client away.
 * @param {Client} client
 */
export function askForTokens(client) {
    const dialog = find("login", HTMLDialogElement);
    const input = find("token", HTMLInputElement);
    const complaint = find("login-error", HTMLElement);
    const update = () => {
        if (client.status === "unauthorized") {
            complaint.textContent = input.value ? "That token is wrong." : "";
            if (!dialog.open) dialog.showModal();
            input.select();
        } else if (client.status === "online" && dialog.open) {
            storage()?.setItem(KEY, input.value.trim());
            input.value = "";
            dialog.close();
        }
    };
    client.addEventListener("status", update);
    // Nothing behind the dialog works without a token, so Escape does not dismiss it.
    dialog.addEventListener("close", update);
    dialog.addEventListener("submit", (event) => {
        event.preventDefault();
        complaint.textContent = "";
        client.setToken(input.value.trim());
    });
}
